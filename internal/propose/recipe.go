package propose

var (
	exploreShare = 0.0
	exploreUntil = 0.7
	initialScale = 1.0
	useCentre    = 1.0
	candidatesN  = 768.0
	ownShare     = 0.2
	rival        = 0.0
)
