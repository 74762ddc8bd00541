package propose

var (
	caution = 0.0
)
