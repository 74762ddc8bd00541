package table

import "github.com/lode/lode"

// ReadPoints returns a table's points, one a row. A value in a column named after
// the objective with "_se" appended is passed on under that name.
func ReadPoints(path string, space lode.Space, objective string) ([]lode.Params, error) {
	t, err := open(path, queryFor(space, Measures{}))
	if err != nil {
		return nil, err
	}
	columns, err := t.parameterColumns(space)
	if err != nil {
		return nil, err
	}
	noiseName := objective + noiseSuffix
	noise, err := t.optional(noiseName)
	if err != nil {
		return nil, err
	}
	points := make([]lode.Params, 0, len(t.rows))
	for _, r := range t.rows {
		if holdsNoPoint(r, columns) {
			continue
		}
		point, err := t.point(r, columns)
		if err != nil {
			return nil, err
		}
		sd, given, err := t.noise(r, noise)
		if err != nil {
			return nil, err
		}
		if given {
			point[noiseName] = lode.Number(sd)
		}
		points = append(points, point)
	}
	return points, nil
}
