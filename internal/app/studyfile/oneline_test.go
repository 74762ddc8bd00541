package studyfile

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/lode/lode"
)

func composed(parameters ...string) (Study, error) {
	return OneLine{Objectives: []lode.Objective{{Name: "y"}}, Parameters: parameters, Command: []string{"a: b", "010", "{x}", ""}}.Compose("a.yaml")
}

func TestParametersOnOneLine(t *testing.T) {
	for text, want := range map[string]lode.Parameter{
		"x=1..9":          lode.Int("x", 1, 9),
		"x=-20..-1":       lode.Int("x", -20, -1),
		"x=1.0..90.0":     lode.Real("x", 1, 90),
		"x=0..0.5":        lode.Real("x", 0, 0.5),
		"x=1e-5..0.1:log": lode.LogReal("x", 1e-5, 0.1),
		"x=1..512:log":    {Name: "x", Min: 1, Max: 512, Log: true, Integer: true},
		"x=0..100:2.5":    {Name: "x", Max: 100, Step: 2.5},
		"x=16,32":         lode.Levels("x", 16, 32),
		"x=--a=b,":        lode.Categories("x", "--a=b", ""),
		"x=../a,no":       lode.Categories("x", "../a", "no"),
		"x=true,false":    {Name: "x", Values: []lode.Value{lode.Bool(true), lode.Bool(false)}},
	} {
		got, err := composed(text)
		if err != nil || !reflect.DeepEqual(got.Space, lode.Space{want}) || got.Warnings != nil || strings.Join(got.Command, "|") != "a: b|010|{x}|" {
			t.Errorf("%s gave %+v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"x": "--param: expected", "x=": "--param: expected", "x=1-9": "--param: expected", "x=1..": "--param: expected", "x=1..9,12": "--param: expected",
		"x=1..9:lg": "--param: expected", "x=9..1": "--param x: ", "x=0..9:log": "--param x: ", "x=1,2 x=3,4": "--param x: this name is given twice",
	} {
		if _, err := composed(strings.Fields(text)...); !errors.Is(err, lode.ErrInvalid) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s gave %v", text, err)
		}
	}
}
