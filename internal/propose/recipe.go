package propose

var (
	candidatesN   = 1152.0
	ownShare      = 0.6
	referenceRoom = 0.1
	fewestN       = 8.0
	wariness      = 3.0
	closeBy       = 2.0
	tradeShare    = 0.1
	youngRoom     = 3.0
)
