package propose

var (
	candidatesN   = 768.0
	ownShare      = 0.15
	referenceRoom = 0.1
	fewestN       = 8.0
)
