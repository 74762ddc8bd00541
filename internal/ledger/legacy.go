package ledger

import "strings"

// Upgrade returns a trial that was written before trials had a Role, with the Role and Lost that its Policy and
// Reason then stood for. Only the readers of such data call it. A trial that has a Role is returned as it is.
func Upgrade(t Trial) Trial {
	if t.Role != "" {
		return t
	}
	if role := Role(t.Policy); role == Baseline || role == ConfirmBaseline || role == ConfirmWinner {
		t.Role = role
	}
	t.Lost = t.Lost || t.State == Failed && strings.HasPrefix(t.Reason, "lost 4 attempts: ")
	return t
}
