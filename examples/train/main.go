// Command train is a program to tune. It teaches a small neural network the shape
// of a surface, and prints its loss on unseen points after each epoch.
package main

import (
	"flag"
	"fmt"
	"os"
)

func main() {
	var s settings
	for l := range depth {
		flag.Float64Var(&s.rates[l], fmt.Sprint("rate", l+1), 0.001, fmt.Sprint("the learning rate of layer ", l+1))
		flag.Float64Var(&s.scales[l], fmt.Sprint("scale", l+1), 1, fmt.Sprint("the spread of the initial weights of layer ", l+1))
	}
	flag.Float64Var(&s.meanWindow, "mean-window", 10, "the steps over which the gradient is averaged")
	flag.Float64Var(&s.squareWindow, "square-window", 1000, "the steps over which its square is averaged")
	flag.IntVar(&s.batch, "batch", 32, "the number of examples in a step")
	last := flag.Int("epochs", epochs, fmt.Sprint("the number of epochs, up to ", epochs))
	flag.Parse()
	if s.batch < 1 || s.meanWindow < 1 || s.squareWindow < 1 {
		fmt.Fprintln(os.Stderr, "-batch, -mean-window and -square-window must be at least 1")
		os.Exit(2)
	}
	for epoch, loss := range train(s) {
		if fmt.Printf("epoch=%d loss=%.6f\n", epoch, loss); epoch >= *last {
			break
		}
	}
}
