package cli

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// tuned is the program that the scripts tune. It logs each call to calls.log, and returns its exit status.
func tuned(behavior string, args []string) int {
	trial := os.Getenv("LODE_TRIAL")
	log := must(os.OpenFile("calls.log", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644))
	fmt.Fprintln(log, "trial", trial, "slot", os.Getenv("LODE_SLOT"), args)

	switch behavior {
	case "bowl": // X...: least at 0.3. While the file hold-N exists, trial N waits.
		eventually(func() bool {
			_, err := os.Stat("hold-" + trial)
			return err != nil
		})
		sum := 0.0
		for _, arg := range args {
			offset := must(strconv.ParseFloat(arg, 64)) - 0.3
			sum += offset * offset
		}
		fmt.Printf("y=%v\n", sum)
	case "train": // X: reports as it goes, and past 0.8 waits to be pruned
		x := must(strconv.ParseFloat(args[0], 64))
		for epoch := 1.0; epoch <= 4; epoch++ {
			fmt.Printf("epoch=%v y=%.4g\n", epoch, 1/epoch+(x-0.3)*(x-0.3))
			eventually(func() bool { return x <= 0.8 || epoch < 2 })
		}
	case "trade": // X [EXTRA]: a rises and b falls with X
		x := must(strconv.ParseFloat(args[0], 64))
		fmt.Printf("a=%v b=%.6g c=%v\n", x, 1-x+0.1*float64(len(args)-1), x)
	case "cliff": // N: better and better up to 12, and failing beyond
		n := must(strconv.Atoi(args[0]))
		if n > 12 {
			return 1
		}
		fmt.Printf("y=%d\n", 20-n)
	case "say": // STATUS TEXT [ERROR]: the texts take Go's escapes, and LONG stands for a megabyte
		for i, text := range args[1:] {
			text = strings.ReplaceAll(must(strconv.Unquote(`"`+text+`"`)), "LONG", strings.Repeat("#", 1<<20))
			fmt.Fprint([]*os.File{os.Stdout, os.Stderr}[i], text)
		}
		return must(strconv.Atoi(args[0]))
	case "flaky": // N: loses the first N attempts
		if strings.Count(string(must(os.ReadFile("calls.log"))), "trial "+trial+" ") <= must(strconv.Atoi(args[0])) {
			return 75
		}
		fmt.Println("y=1")
	}
	return 0
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
