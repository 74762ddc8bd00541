package store

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/lode/lode/internal/app/servertest"
)

// isChild is set in a process that [inChild] started.
var isChild = os.Getenv("LODE_TEST_DB") != ""

func newFile(t testing.TB) string { return filepath.Join(t.TempDir(), "study.db") }

func TestBothStores(t *testing.T) {
	if isChild {
		t.Run("child", func(t *testing.T) { runSuite(t, func(testing.TB) string { return os.Getenv("LODE_TEST_DB") }) })
		return
	}
	t.Run("sqlite", func(t *testing.T) { runSuite(t, newFile) })
	t.Run("postgres", func(t *testing.T) { runSuite(t, servertest.StartPostgres(t).NewPlace) })
}

func runSuite(t *testing.T, newPlace func(testing.TB) string) {
	for name, test := range map[string]func(*testing.T, string){
		"StaleWorkerIsFencedOff":                testStaleWorkerIsFencedOff,
		"RenewalKeepsALease":                    testRenewalKeepsALease,
		"OneProposerAtATime":                    testOneProposerAtATime,
		"ChangesGivesOnlyWhatIsNew":             testChangesGivesOnlyWhatIsNew,
		"ArchivedStudyTakesNoNewTrial":          testArchivedStudyTakesNoNewTrial,
		"ValuesSurviveExactly":                  testValuesSurviveExactly,
		"ManyProcessesCreateAndFillOneDatabase": testManyProcessesCreateAndFillOneDatabase,
		"DeadProcessStallsNobody":               testDeadProcessStallsNobody,
		"AllThatIsWrittenReadsBack":             testAllThatIsWrittenReadsBack,
		"CopyIsWholeBothWays":                   testCopyIsWholeBothWays,
		"ManyRowsGoInAtOnce":                    testManyRowsGoInAtOnce,
		"Format2IsMigrated":                     testFormat2IsMigrated,
		"AnyTextIsKept":                         testAnyTextIsKept,
	} {
		t.Run(name, func(t *testing.T) { test(t, newPlace(t)) })
	}
}
