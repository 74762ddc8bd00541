package table

import "github.com/lode/lode"

// ReadPoints returns a table's points, one a row. A value in a column named after
// the objective with "_se" appended is passed on under that name.
func ReadPoints(path string, space lode.Space, objective string) ([]lode.Params, error) {
	f, err := Load(path)
	if err != nil {
		return nil, err
	}
	t, err := f.open(queryFor(space, Measures{}))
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
	var found faults
	for _, r := range t.rows {
		if holdsNoPoint(r, columns) || t.isRemark(r, columns) {
			continue
		}
		point, err := t.point(r, columns)
		sd, given, noiseErr := t.noise(r, noise)
		if found.add(err, noiseErr); found.full() {
			break
		}
		if given && err == nil {
			point[noiseName] = lode.Number(sd)
		}
		points = append(points, point)
	}
	if len(found) > 0 {
		return nil, found.err()
	}
	return points, nil
}
