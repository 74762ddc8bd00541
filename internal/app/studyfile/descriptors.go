package studyfile

import (
	"math"
	"path/filepath"

	"go.yaml.in/yaml/v3"

	"github.com/lode/lode"
)

// readDescriptors gives a parameter its descriptors, and their categories if it has no values.
func (s *Study) readDescriptors(f field, p lode.Parameter) (lode.Parameter, error) {
	if f.node.Kind == yaml.MappingNode {
		return readInlineDescriptors(f, p)
	}
	path, err := f.name()
	if err != nil {
		return p, f.expected("the name of a CSV, TSV or xlsx file, or a list of numbers for each category")
	}
	if !s.canRead(path) || s.outline && p.Values != nil {
		return s.withoutDescriptors(f, p)
	}
	file, err := s.table(path)
	if err == nil {
		p, err = file.Descriptors(p)
	}
	if err != nil {
		return p, f.errorf("%v", err)
	}
	return p, nil
}

// withoutDescriptors leaves the table unread. The values are categories all the same.
func (s *Study) withoutDescriptors(f field, p lode.Parameter) (lode.Parameter, error) {
	if s.Unread = append(s.Unread, f.path); p.Values == nil {
		p.Values = levelsOf([]string{p.Name}, s.standIns)[0].Values
	}
	if p.Values == nil {
		return p, f.errorf("no file can be read from here; give a list of numbers for each category instead")
	}
	p.Descriptors = make(map[string][]float64, len(p.Values))
	for _, value := range p.Values {
		p.Descriptors[value.String()] = nil
	}
	return p, nil
}

func readInlineDescriptors(f field, p lode.Parameter) (_ lode.Parameter, err error) {
	p.Descriptors, err = mappingOf[map[string][]float64](listOf(func(f field) (float64, error) {
		if f.isNull() {
			return math.NaN(), nil
		}
		return f.number()
	}))(f)
	if p.Values == nil {
		p.Values = []lode.Value{}
		for _, entry := range f.children() {
			p.Values = append(p.Values, lode.Text(entry.key()))
		}
	}
	return p, err
}

// resolved returns the path of a file that the study file names.
func (s *Study) resolved(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Dir, path)
}

// PointsOf returns a partial point for each listed value. Given to [Parse], they stand in for the categories of a table of descriptors.
func PointsOf(space lode.Space) (points []lode.Params) {
	for _, parameter := range space {
		for _, value := range parameter.Values {
			points = append(points, lode.Params{parameter.Name: value})
		}
	}
	return points
}
