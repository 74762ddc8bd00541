package propose

var (
	caution      = 0.0
	exploreShare = 0.0
	exploreKappa = 3.0
	exploreUntil = 0.7
	noisyRival   = 0.0
	initialScale = 1.0
	useCentre    = 1.0
	greedyLast   = 0.0
	candidatesN  = 1536.0
)
