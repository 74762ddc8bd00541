// Command train is a program to tune. It teaches a small neural network to tell two
// spirals apart, and prints its loss on unseen points after each epoch.
package main

import (
	"flag"
	"fmt"
	"os"
)

func main() {
	var s settings
	flag.Float64Var(&s.rate, "rate", 0.001, "the learning rate")
	flag.Float64Var(&s.momentum, "momentum", 0.9, "how much of the mean gradient carries over to the next step, below 1")
	flag.Float64Var(&s.decay, "decay", 0.001, "the weight decay")
	flag.Float64Var(&s.scale, "scale", 1, "the spread of the first layer's initial weights")
	flag.IntVar(&s.hidden, "hidden", 16, "the number of hidden units")
	flag.Parse()
	if s.hidden < 1 {
		fmt.Fprintln(os.Stderr, "-hidden must be at least 1")
		os.Exit(2)
	}
	for epoch, loss := range train(s) {
		fmt.Printf("epoch=%d loss=%.6f\n", epoch, loss)
	}
}
