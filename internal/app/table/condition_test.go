package table

import (
	"testing"

	"github.com/lode/lode"
)

func TestInferCondition(t *testing.T) {
	space := lode.Space{lode.Real("x", 0, 1), lode.Int("n layers", 1, 3), lode.Categories("kind", "a", "b", "c"), lode.Real("child", 0, 1)}
	for want, active := range map[string]func(x float64, layers int, kind string) bool{
		`kind == "b"`:          func(_ float64, _ int, kind string) bool { return kind == "b" },
		`kind in ["a", "c"]`:   func(_ float64, _ int, kind string) bool { return kind != "b" },
		"`n layers` >= 2":      func(_ float64, layers int, _ string) bool { return layers > 1 },
		"`n layers` in [1, 3]": func(_ float64, layers int, _ string) bool { return layers != 2 },
		"x <= 0.4":             func(x float64, _ int, _ string) bool { return x < 0.45 },
		"":                     func(_ float64, layers int, kind string) bool { return layers == 2 && kind == "b" },
	} {
		var points []lode.Params
		for i := range 18 {
			x, layers, kind := float64(i*7%10)/10, 1+i%3, "abc"[i/3%3:][:1]
			points = append(points, lode.Params{"x": lode.Number(x), "n layers": lode.Number(float64(layers)), "kind": lode.Text(kind)})
			if active(x, layers, kind) {
				points[i]["child"] = lode.Number(0.5)
			}
		}
		wantEqual(t, InferCondition(space, points, "child", len(points)), want)
	}
}

func TestOptunaNamedValuesAreNotGuessedInOrder(t *testing.T) {
	const row = "params_momentum,params_solver,user_attrs_gb,state\n0,1,2,,adam,3,COMPLETE\n"
	got, err := ReadResults(write(t, "r.csv", "number,values_seconds,values_size,"+row), branchSpace, tradeOff)
	check(t, err)
	wantEqual(t, got[0].Results, lode.Results{"size": 2, "time": 1, "gb": 3})
	if _, err := ReadResults(write(t, "r.csv", "number,values_a,values_b,"+row), branchSpace, tradeOff); err == nil {
		t.Error("two values of other names were taken for the objectives")
	}
}
