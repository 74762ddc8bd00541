package studyfile

import (
	"go.yaml.in/yaml/v3"

	"github.com/lode/lode"
)

const rangeForm = "{min: LOW, max: HIGH}"

func readModel(f field) (model lode.Model, err error) {
	err = f.readKeys(keys{
		"kernel":          into(&model.Kernel, field.name),
		"warp":            into(&model.Warp, field.name),
		"hyperparameters": into(&model.Hyperparameters, field.name),
		"modulated":       into(&model.Modulated, field.boolean),
		"mean":            pinnedOrRange(&model.Mean, &model.MeanRange),
		"signal":          pinnedOrRange(&model.Signal, &model.SignalRange),
		"noise":           func(f field) error { return readNoise(f, &model) },
		"lengthscales":    func(f field) error { return readLengthscales(f, &model) },
	})
	return model, err
}

// pinnedOrRange makes the entry of a hyperparameter, which sets one target or the other.
func pinnedOrRange(pinned **float64, prior **lode.Range) func(field) error {
	return func(f field) error {
		if f.node.Kind == yaml.MappingNode {
			return into(prior, optional(readRange))(f)
		}
		if _, isNumber := parseNumber(f.node.Value); !isNumber && !f.isNull() {
			return f.expected("a number or " + rangeForm)
		}
		return into(pinned, optional(field.number))(f)
	}
}

func readRange(f field) (r lode.Range, err error) {
	if err := f.readKeys(keys{"min": into(&r.Min, field.number), "max": into(&r.Max, field.number)}); err != nil {
		return r, err
	}
	return r, f.checkBounds("a range needs min and max")
}

func readNoise(f field, model *lode.Model) error {
	if word := f.node.Value; word == "learn" || word == "varying" {
		model.VaryingNoise = word == "varying"
		return nil
	}
	err := pinnedOrRange(&model.Noise, &model.NoiseRange)(f)
	if err != nil && f.node.Kind != yaml.MappingNode {
		return f.expected(`"learn", "varying", a standard deviation or ` + rangeForm)
	}
	return err
}

func readLengthscales(f field, model *lode.Model) error {
	if f.node.Kind != yaml.MappingNode && !f.isNull() {
		return f.expected("a mapping from parameters' names, such as {rate: 0.5}")
	}
	for _, entry := range f.children() {
		var (
			pinned *float64
			prior  *lode.Range
		)
		switch err := pinnedOrRange(&pinned, &prior)(entry); {
		case err != nil:
			return err
		case pinned != nil:
			put(&model.Lengthscales, entry.key(), *pinned)
		case prior != nil:
			put(&model.LengthscaleRanges, entry.key(), *prior)
		}
	}
	return nil
}
