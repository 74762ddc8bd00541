// The report: one study, from the data in the page.

Object.assign(new Page(document.querySelector("main")), JSON.parse(document.getElementById("report").textContent)).render();
