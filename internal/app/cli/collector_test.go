package cli

import (
	"runtime"
	"runtime/metrics"
	"testing"
)

func TestOnlyTheFirstCollectionIsPostponed(t *testing.T) {
	t.Setenv("GOGC", "")
	percent := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	runtime.GC()
	usual := percent()
	postponeCollection()
	if percent() <= usual {
		t.Errorf("GOGC is still %d", percent())
	}
	runtime.GC()
	if !eventually(func() bool { return percent() == usual }) {
		t.Errorf("GOGC stays at %d", percent())
	}
}
