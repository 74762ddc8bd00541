package server

import (
	"log"
	"math"
	"net/http"
	"runtime"

	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

// Local returns the API for one study that the user's own process has opened, with whatever files it names.
// It has no guard, so it is for no listener. A request waits as long as it must.
func Local(db *store.Store, file studyfile.Study, begun *study.Study, faults *log.Logger) http.Handler {
	s := New(Database(db, ""), Config{Cores: runtime.GOMAXPROCS(0), Log: faults})
	s.catalog.only = &entry{stored: located{Study: store.Study{ID: begun.ID, Name: file.Name}, key: file.Name, db: db}, file: file, records: begun, begun: begun}
	s.patience.core = math.MaxInt64
	s.fits.mostInLane, s.uploads.mostInLane, s.mostBuffered = math.MaxInt, math.MaxInt, math.MaxInt64
	mux := http.NewServeMux()
	s.addAPI(mux)
	return mux
}
