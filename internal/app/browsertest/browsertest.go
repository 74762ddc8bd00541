// Package browsertest drives headless Chromium for tests, through chromedriver's W3C WebDriver protocol.
package browsertest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

const (
	// elementKey is the protocol's name for a reference to an element.
	elementKey = "element-6066-11e4-a52e-4f735466cecf"
	patience   = 2 * time.Minute
)

// Browser is one window. Its methods end the test on any failure.
type Browser struct {
	t       *testing.T
	address string
}

// Start opens a browser until the end of the test. It skips the test under -short and, unless CI is true, with no Chromium.
func Start(t *testing.T) *Browser {
	t.Helper()
	if testing.Short() {
		t.Skip("starts a browser")
	}
	chromium := find(t, "chromium")
	b := &Browser{t, startDriver(t)}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--window-size=1200,900",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage",
	}
	if os.Geteuid() == 0 { // Chromium will not start as root with its sandbox.
		args = append(args, "--no-sandbox")
	}
	session := call[struct{ SessionID string }](b, http.MethodPost, "/session", map[string]any{"capabilities": map[string]any{"alwaysMatch": map[string]any{
		"goog:chromeOptions": map[string]any{"binary": chromium, "args": args},
		"goog:loggingPrefs":  map[string]string{"browser": "WARNING", "performance": "ALL"},
		"timeouts":           map[string]int64{"implicit": patience.Milliseconds()},
	}}})
	b.address += "/session/" + session.SessionID
	t.Cleanup(func() { call[any](b, http.MethodDelete, "", struct{}{}) })
	return b
}

func find(t *testing.T, program string) string {
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%s is not on PATH; Debian's packages are chromium and chromium-driver", program)
	}
	return path
}

func startDriver(t *testing.T) (address string) {
	driver := exec.Command(find(t, "chromedriver"), "--port=0")
	output, err := driver.StdoutPipe()
	if err == nil {
		err = driver.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = driver.Process.Kill()
		_ = driver.Wait() // It reports the kill.
	})
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if _, port, started := strings.Cut(lines.Text(), "successfully on port "); started {
			return "http://127.0.0.1:" + strings.TrimSuffix(port, ".")
		}
	}
	t.Fatal("chromedriver did not start")
	return ""
}

func call[T any](b *Browser, method, path string, body any) T {
	b.t.Helper()
	check := func(err error) {
		b.t.Helper()
		if err != nil {
			b.t.Fatalf("%s %v: %v", path, body, err)
		}
	}
	text, err := json.Marshal(body)
	check(err)
	request, err := http.NewRequest(method, b.address+path, bytes.NewReader(text))
	check(err)
	response, err := http.DefaultClient.Do(request)
	check(err)
	text, err = io.ReadAll(response.Body)
	check(err)
	check(response.Body.Close())
	if response.StatusCode != http.StatusOK {
		b.t.Fatalf("%s %v: %.400s", path, body, text)
	}
	var answer struct{ Value T }
	check(json.Unmarshal(text, &answer))
	return answer.Value
}

// Open loads a page.
func (b *Browser) Open(url string) {
	b.t.Helper()
	call[any](b, http.MethodPost, "/url", map[string]string{"url": url})
}

// element waits for the first element that a CSS selector matches, and returns its path.
func (b *Browser) element(selector string) string {
	b.t.Helper()
	return "/element/" + call[map[string]string](b, http.MethodPost, "/element", map[string]string{"using": "css selector", "value": selector})[elementKey]
}

// Click clicks an element once it is there.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	call[any](b, http.MethodPost, b.element(selector)+"/click", struct{}{})
}

// Type replaces the text of a field once it is there.
func (b *Browser) Type(selector, text string) {
	b.t.Helper()
	field := b.element(selector)
	call[any](b, http.MethodPost, field+"/clear", struct{}{})
	call[any](b, http.MethodPost, field+"/value", map[string]string{"text": text})
}

// Eval returns the value of a JavaScript expression, as text.
func (b *Browser) Eval(expression string, args ...string) string {
	b.t.Helper()
	return call[string](b, http.MethodPost, "/execute/sync", map[string]any{"script": "return String(" + expression + ")", "args": append([]string{}, args...)})
}

// Await waits until the first element that a selector matches shows some text.
func (b *Browser) Await(selector, text string) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		shown := b.Eval(`document.querySelector(arguments[0])?.innerText ?? ""`, selector)
		if strings.Contains(shown, text) {
			return
		} else if time.Now().After(deadline) {
			b.t.Fatalf("%s shows %q, without %q; the console has %q", selector, shown, text, b.Errors())
		}
	}
}

// Errors returns the console's errors and warnings since the last call.
func (b *Browser) Errors() []string {
	b.t.Helper()
	return b.log("browser")
}

// Requests returns the addresses that were asked for since the last call.
func (b *Browser) Requests() (urls []string) {
	b.t.Helper()
	for _, text := range b.log("performance") {
		var entry struct {
			Message struct {
				Method string
				Params struct{ Request struct{ URL string } }
			}
		}
		if err := json.Unmarshal([]byte(text), &entry); err != nil {
			b.t.Fatal(err)
		}
		if url := entry.Message.Params.Request.URL; entry.Message.Method == "Network.requestWillBeSent" && !strings.HasPrefix(url, "data:") {
			urls = append(urls, url)
		}
	}
	return urls
}

func (b *Browser) log(kind string) (messages []string) {
	b.t.Helper()
	for _, entry := range call[[]struct{ Message string }](b, http.MethodPost, "/se/log", map[string]string{"type": kind}) {
		messages = append(messages, entry.Message)
	}
	return messages
}
