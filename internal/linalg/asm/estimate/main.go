// Command estimate asks llvm-mca what share of the FMA peak the inner loop of the NEON product
// kernel reaches on Arm cores, and fails below 80%. It reads the loops from a compiled binary, and
// takes the peak from a loop of nothing but multiply-adds. llvm-mca assumes that every load hits
// the first-level cache.
//
//	go run -C internal/linalg/asm ./estimate
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	linalg = "github.com/lode/lode/internal/linalg"
	target = 0.8
)

var (
	cores  = flag.String("cores", "apple-m1,neoverse-n1,neoverse-n2,neoverse-v1,neoverse-v2", "LLVM's names of the cores")
	suffix = flag.String("suffix", "-22", "what follows llvm-mca and llvm-objdump in their names")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	if err := estimate(); err != nil {
		log.Fatal(err)
	}
}

func estimate() error {
	folder, err := os.MkdirTemp("", "estimate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // It is temporary.
	binary := filepath.Join(folder, "linalg.test")
	if _, err := output("", "go", "test", "-C", "..", "-c", "-o", binary); err != nil {
		return err
	}
	product, err := busiestLoop(binary, "multiplyTileNEON")
	if err != nil {
		return err
	}
	peak, err := busiestLoop(binary, "peakNEON")
	if err != nil {
		return err
	}
	var slow []string
	fmt.Printf("%-12s %14s %5s %6s\n", "core", "FMAs per cycle", "peak", "share")
	for core := range strings.SplitSeq(*cores, ",") {
		var rates [2]float64
		for i, l := range []loop{product, peak} {
			if rates[i], err = l.rate(core); err != nil {
				return err
			}
		}
		share := rates[0] / rates[1]
		fmt.Printf("%-12s %14.2f %5.2f %5.0f%%\n", core, rates[0], rates[1], 100*share)
		if !(share >= target) {
			slow = append(slow, core)
		}
	}
	if slow != nil {
		return fmt.Errorf("below %.0f%% of the peak: %s", 100*target, strings.Join(slow, ", "))
	}
	return nil
}

// output runs a program, with Go's target set to Arm.
func output(input, program string, args ...string) ([]byte, error) {
	command := exec.Command(program, args...)
	command.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64")
	command.Stdin, command.Stderr = strings.NewReader(input), os.Stderr
	text, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", program, err)
	}
	return text, nil
}

// A loop is assembly in Arm's syntax, from the label "top" to the branch back to it.
type loop string

var (
	multiplyAdd = regexp.MustCompile(`\bfml[as]\b`)
	disassembly = regexp.MustCompile(`(?m)^ *([0-9a-f]+):\s+(\S+)\s*([^<\n]*)`)
)

func (l loop) multiplyAdds() int { return len(multiplyAdd.FindAllString(string(l), -1)) }

// busiestLoop returns the loop of a kernel that has the most multiply-adds.
func busiestLoop(binary, kernel string) (loop, error) {
	text, err := output("", "llvm-objdump"+*suffix, "--no-show-raw-insn", "--disassemble-symbols="+linalg+"."+kernel+".abi0", binary)
	if err != nil {
		return "", err
	}
	var (
		busiest          loop
		addresses, lines []string
	)
	for _, match := range disassembly.FindAllStringSubmatch(string(text), -1) {
		mnemonic, operands := match[2], strings.TrimSpace(match[3])
		if top := slices.Index(addresses, operands); top >= 0 && strings.HasPrefix(mnemonic, "b.") {
			if l := loop("top:\n" + strings.Join(lines[top:], "\n") + "\n" + mnemonic + " top\n"); l.multiplyAdds() > busiest.multiplyAdds() {
				busiest = l
			}
		}
		addresses, lines = append(addresses, "0x"+match[1]), append(lines, mnemonic+" "+operands)
	}
	if busiest == "" {
		return "", fmt.Errorf("%s has no loop of multiply-adds", kernel)
	}
	return busiest, nil
}

// rate returns the multiply-adds, on vectors, in each cycle of a core.
func (l loop) rate(core string) (float64, error) {
	const rounds = 256 // the depth of a full product
	text, err := output(string(l), "llvm-mca"+*suffix, "-mtriple=aarch64", "-mcpu="+core, fmt.Sprint("-iterations=", rounds), "-json")
	if err != nil {
		return 0, err
	}
	var report struct {
		CodeRegions [1]struct{ SummaryView struct{ TotalCycles float64 } }
	}
	err = json.Unmarshal(text, &report)
	return rounds * float64(l.multiplyAdds()) / report.CodeRegions[0].SummaryView.TotalCycles, err
}
