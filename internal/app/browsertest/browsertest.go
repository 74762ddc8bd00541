// Package browsertest runs tests in the system's Chromium and Firefox, headless, through Playwright.
package browsertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mxschmitt/playwright-go"
)

// patience is far longer than any step needs, also on a busy machine.
const patience = 2 * time.Minute

// Browser is one window. Its methods end the test on any failure.
type Browser struct {
	// Page gives the rest of Playwright: downloads, uploads, screenshots and so on.
	Page playwright.Page

	t *testing.T
	// downloads is where the browser saves files.
	downloads string
	*logs
}

type logs struct {
	mutex            sync.Mutex
	errors, requests []string
}

// For returns the same window, for use in a subtest.
func (b *Browser) For(t *testing.T) *Browser { return &Browser{b.Page, t, b.downloads, b.logs} }

// Each runs a test once in each browser. It skips under -short and, unless CI is true, where a program is missing.
func Each(t *testing.T, test func(*testing.T, *Browser)) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	t.Setenv("PLAYWRIGHT_NODEJS_PATH", find(t, "node"))
	t.Setenv("PLAYWRIGHT_CLI_PATH", find(t, "playwright-core"))
	driver, err := playwright.Run()
	check(t, err)
	t.Cleanup(func() { check(t, driver.Stop()) })
	t.Run("chromium", func(t *testing.T) {
		test(t, launch(t, driver.Chromium, playwright.BrowserTypeLaunchOptions{ExecutablePath: new(find(t, "chromium"))}))
	})
	t.Run("firefox", func(t *testing.T) {
		// That channel speaks WebDriver BiDi, so it needs no patched Firefox.
		test(t, launch(t, driver.Firefox, playwright.BrowserTypeLaunchOptions{ExecutablePath: new(find(t, "firefox")), Channel: new("moz-firefox")}))
	})
}

func find(t *testing.T, program string) string {
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("CI") != "true" {
		t.Skipf("%s is not on PATH; docs/report.md says what the browser tests need", program)
	}
	check(t, err)
	return path
}

func launch(t *testing.T, kind playwright.BrowserType, options playwright.BrowserTypeLaunchOptions) *Browser {
	options.DownloadsPath = new(t.TempDir())
	browser, err := kind.Launch(options)
	check(t, err)
	t.Cleanup(func() { check(t, browser.Close()) })
	page, err := browser.NewPage(playwright.BrowserNewPageOptions{Viewport: &playwright.Size{Width: 1200, Height: 900}})
	check(t, err)
	page.SetDefaultTimeout(float64(patience.Milliseconds()))

	b := &Browser{Page: page, t: t, downloads: *options.DownloadsPath, logs: &logs{}}
	page.OnPageError(func(err error) { b.record(&b.errors, err.Error()) })
	page.OnConsole(func(message playwright.ConsoleMessage) {
		if message.Type() == "error" || message.Type() == "warning" {
			b.record(&b.errors, message.Text())
		}
	})
	page.OnRequest(func(request playwright.Request) {
		if !strings.HasPrefix(request.URL(), "data:") {
			b.record(&b.requests, request.URL())
		}
	})
	return b
}

func (b *Browser) record(log *[]string, entry string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	*log = append(*log, entry)
}

func (b *Browser) drain(log *[]string) (entries []string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	entries, *log = *log, nil
	return entries
}

// Errors returns the console's errors and warnings since the last call.
func (b *Browser) Errors() []string { return b.drain(&b.errors) }

// Requests returns the addresses that were asked for since the last call.
func (b *Browser) Requests() []string { return b.drain(&b.requests) }

// Open loads a page.
func (b *Browser) Open(url string) {
	b.t.Helper()
	_, err := b.Page.Goto(url, playwright.PageGotoOptions{Timeout: new(float64(patience.Milliseconds()))})
	check(b.t, err)
}

// Click clicks the first element that a CSS selector matches, once it is there.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	check(b.t, b.Page.Locator(selector).First().Click())
}

// Choose picks an option of a drop-down list by its position, from 0.
func (b *Browser) Choose(selector string, position int) {
	b.t.Helper()
	_, err := b.Page.Locator(selector).First().SelectOption(playwright.SelectOptionValues{Indexes: &[]int{position}})
	check(b.t, err)
}

// Type replaces the text of a field once it is there.
func (b *Browser) Type(selector, text string) {
	b.t.Helper()
	check(b.t, b.Page.Locator(selector).First().Fill(text))
}

// DoubleClick double-clicks the first element that a selector matches.
func (b *Browser) DoubleClick(selector string) {
	b.t.Helper()
	check(b.t, b.Page.Locator(selector).First().Dblclick())
}

// Press presses a key, such as "Enter", in an element.
func (b *Browser) Press(selector, key string) {
	b.t.Helper()
	check(b.t, b.Page.Locator(selector).First().Press(key))
}

// Upload chooses a file for a file input.
func (b *Browser) Upload(selector, path string) {
	b.t.Helper()
	check(b.t, b.Page.Locator(selector).First().SetInputFiles(path))
}

// Download clicks an element, and moves the file that the page then saves to a path. It watches
// the folder, as Playwright gets no event from Firefox for a file that a script made.
func (b *Browser) Download(selector, path string) {
	b.t.Helper()
	b.Click(selector)
	b.await("a download", func() bool {
		files, err := os.ReadDir(b.downloads)
		if check(b.t, err); len(files) != 1 || slices.Contains([]string{".part", ".crdownload"}, filepath.Ext(files[0].Name())) {
			return false
		}
		info, err := files[0].Info()
		return err == nil && info.Size() > 0 && os.Rename(filepath.Join(b.downloads, info.Name()), path) == nil
	})
}

// Resize sets the size of the window, in pixels.
func (b *Browser) Resize(width, height int) {
	b.t.Helper()
	check(b.t, b.Page.SetViewportSize(width, height))
}

// Until waits for a JavaScript expression to be true.
func (b *Browser) Until(expression string) {
	b.t.Helper()
	b.await(expression, func() bool { return b.Eval("Boolean("+expression+")") == "true" })
}

func (b *Browser) await(what string, done func() bool) {
	b.t.Helper()
	for start := time.Now(); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > patience {
			b.t.Fatalf("still waiting for %s; the console has %q", what, b.Errors())
		}
	}
}

// Eval returns the value of a JavaScript expression, as text.
func (b *Browser) Eval(expression string) string {
	b.t.Helper()
	value, err := b.Page.Evaluate("String(" + expression + ")")
	check(b.t, err)
	return value.(string)
}

// Await waits until the first element that a selector matches shows some text.
func (b *Browser) Await(selector, text string) {
	b.t.Helper()
	shows := playwright.NewPlaywrightAssertions(float64(patience.Milliseconds())).Locator(b.Page.Locator(selector).First())
	if err := shows.ToContainText(text, playwright.LocatorAssertionsToContainTextOptions{UseInnerText: new(true)}); err != nil {
		b.t.Fatalf("%v; the console has %q", err, b.Errors())
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
