// Command compress is a program to tune. It compresses the source of a package of Go's own
// block by block, as an archiver would, and prints the size and the time that it took.
package main

import (
	"flag"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"time"
)

func main() {
	var c codec
	flag.StringVar(&c.name, "codec", "deflate", "deflate, huffman or lzw")
	flag.IntVar(&c.level, "level", 6, "deflate's effort, from 1 to 9")
	flag.IntVar(&c.blockKB, "block", 64, "the size in kB of the blocks, each of which is compressed on its own")
	input := flag.String("package", "net/http", "the package whose source is compressed")
	flag.Parse()
	if err := run(c, *input); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(c codec, name string) error {
	folder := filepath.Join(build.Default.GOROOT, "src", filepath.FromSlash(name))
	paths, err := filepath.Glob(filepath.Join(folder, "*.go"))
	if err != nil || len(paths) == 0 {
		return fmt.Errorf("found no Go source in %s", folder)
	}
	var input []byte
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		input = append(input, text...)
	}
	started := time.Now()
	blocks, err := c.compress(input)
	if err != nil {
		return err
	}
	elapsed, size := time.Since(started), 0
	for _, block := range blocks {
		size += len(block)
	}
	fmt.Printf("percent=%.3f milliseconds=%.2f\n", 100*float64(size)/float64(len(input)), 1000*elapsed.Seconds())
	return nil
}
