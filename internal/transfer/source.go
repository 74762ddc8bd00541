// Package transfer learns from earlier studies of related tasks. Each becomes a [Source]: a model of how it ranked
// the points. The new results decide how to [Evidence.Weigh] them, and the [Blend] is a prior mean and an input of the new model.
package transfer

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/lode/lode/internal/encode"
	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/normal"
	"github.com/lode/lode/internal/parallel"
	"github.com/lode/lode/internal/space"
)

// Study is an earlier study's readings of one result to maximise, on any scale. -Inf ranks below all others.
// At least two differ. A coordinate that never varies is one that the study lacks, and says nothing of.
type Study struct {
	X [][]float64
	Y []float64
}

// Source is the model of a Study: the normal score of a point's rank in it. It is safe for concurrent use.
type Source struct {
	// Best is the point that it ranked first.
	Best []float64

	mean *gp.Path
	// lengths holds each coordinate's length scale, or NaN for one that the study lacks.
	lengths []float64
}

// Sources fits the models of some studies when they are first needed.
type Sources struct {
	Space   space.Space
	Studies []Study

	mutex  sync.Mutex
	fitted []*Source
}

// Every score of a point costs a kernel value for each trial that the sources hold, so they share a bound on those.
// With many sources each is rougher, which their average makes up for.
const (
	mostHeld, leastHeldEach, mostHeldEach = 6000, 60, 1000
	// mostFitted trials decide a source's hyperparameters, and past mostThorough sources only the plainest kernel is tried.
	mostFitted, mostThorough = 100, 8
)

// Fitted returns a Source for each study.
func (s *Sources) Fitted(ctx context.Context, cores int) ([]*Source, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.fitted != nil {
		return s.fitted, nil
	}
	fitted, errs := make([]*Source, len(s.Studies)), make([]error, len(s.Studies))
	parallel.For(cores, len(s.Studies), func(_, i int) { fitted[i], errs[i] = s.fit(ctx, s.Studies[i]) })
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	s.fitted = fitted
	return fitted, nil
}

func (s *Sources) fit(ctx context.Context, study Study) (*Source, error) {
	// Ranks are never exact: a small gap between two results may be a large one between their ranks.
	const leastNoise, mostNoise = 0.15, 1.2
	all := gp.Data{X: study.X, Y: normalScores(study.Y), Categorical: s.Space.Categorical()}
	held := thinned(all, min(max(mostHeld/len(s.Studies), leastHeldEach), mostHeldEach))
	config, lacking := s.config(held.X)
	config.Noise = &gp.Hyperprior{Low: leastNoise, High: mostNoise}
	if len(s.Studies) > mostThorough || len(held.Y)*len(s.Studies)*len(s.Space) > 4*mostHeld { // an additive kernel costs a value for each coordinate
		config.Families = config.Families[:1]
	}
	model, err := gp.Fit(ctx, thinned(held, mostFitted), config, 1)
	if err != nil {
		return nil, err
	}
	post := model.Members[0].Posterior
	if len(held.Y) > mostFitted {
		z := make([]float64, len(held.Y))
		for i, y := range held.Y {
			z[i] = model.Warp.Apply(y)
		}
		if post, err = post.Condition(gp.NewPoints(encode.All(post.Encoder, held.X)), z, slices.Repeat(post.N[:1], len(z))); err != nil {
			return nil, err
		}
	}
	source := &Source{Best: all.X[slices.Index(all.Y, slices.Max(all.Y))], mean: post.Shifted(nil, nil)}
	source.lengths = slices.Clone(post.Summary().Lengthscales[:len(s.Space)])
	for _, k := range lacking {
		source.lengths[k] = math.NaN()
	}
	return source, nil
}

// config returns that of a model which is flat along the coordinates that the points lack, and lists those.
func (s *Sources) config(points [][]float64) (config gp.Config, lacking []int) {
	const flat = 1e12 // a length scale far beyond the farthest coordinate
	config = gp.Config{Families: gp.DefaultFamilies(), Lengthscales: make([]*gp.Hyperprior, len(s.Space))}
	axes := slices.Clone(s.Space)
	for k := range axes {
		if !slices.ContainsFunc(points, func(x []float64) bool { return x[k] != points[0][k] }) {
			config.Lengthscales[k], axes[k].Embedding, lacking = &gp.Hyperprior{Low: flat, High: flat}, nil, append(lacking, k)
		}
	}
	return config.Described(axes), lacking
}

// thinned returns at most that many observations: the best quarter, and the rest evenly by rank.
func thinned(data gp.Data, most int) gp.Data {
	n := len(data.Y)
	if n <= most {
		return data
	}
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(data.Y[j], data.Y[i]) })
	best := most / 4
	for i := best; i < most; i++ {
		order[i] = order[best+(i-best)*(n-1-best)/(most-1-best)]
	}
	return data.Pick(order[:most])
}

// normalScores returns Φ⁻¹((rank - ½)/n) of each value. Equal values share their mean rank.
func normalScores(y []float64) []float64 {
	sorted, z := slices.Sorted(slices.Values(y)), make([]float64, len(y))
	for i, v := range y {
		below, _ := slices.BinarySearch(sorted, v)
		upTo, _ := slices.BinarySearch(sorted, math.Nextafter(v, math.Inf(1)))
		z[i] = normal.Quantile(float64(below+upTo) / float64(2*len(y)))
	}
	return z
}

var scratches = sync.Pool{New: func() any { return new(gp.PathScratch) }}

// At returns the predicted score at x and, unless gradient is nil, writes its gradient.
func (s *Source) At(x, gradient []float64) float64 {
	scratch := scratches.Get().(*gp.PathScratch)
	defer scratches.Put(scratch)
	return s.mean.At(x, gradient, scratch)
}

// Lengthscales returns a guess at those of what the sources leave unexplained: the usual ones,
// moved by how much each coordinate mattered in them. It serves before there are results enough to fit any.
func Lengthscales(sources []*Source, s space.Space) []float64 {
	const usual, ofCategories = 0.3, 2 // times √d; and times that
	const shortest, longest = -1.5, 2  // what one source may say, in the logarithm
	lengths := make([]float64, len(s))
	for k := range lengths {
		if lengths[k] = usual * math.Sqrt(float64(max(s.Free(), 1))); s[k].Categorical() {
			lengths[k] *= ofCategories
		}
		offset := 0.0
		for _, source := range sources {
			if length := source.lengths[k]; !math.IsNaN(length) {
				offset += min(max(math.Log(length/lengths[k]), shortest), longest)
			}
		}
		lengths[k] *= math.Exp(offset / float64(len(sources)))
	}
	return lengths
}
