package propose

// draws holds what a policy of independent draws has worked out ahead.
type draws struct{ expected int }

// Expect says that Next is about to be called count times, so that independent draws can run in parallel.
func (p *Proposer) Expect(count int) { p.draws.expected = count }
