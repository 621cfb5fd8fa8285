// A simulation's report. `report` is defined above this line.

#let ink = rgb("#1c1a19")
#let accent = rgb("#7a2418")
#let fill = rgb("#c98f6b")

#set document(title: report.title + ": balance report", date: none)
#set page(paper: "a4", margin: (x: 18mm, y: 20mm), numbering: "1")
#set text(font: "Libertinus Serif", size: 10.5pt, fill: ink, number-width: "tabular")
#show heading: set text(fill: accent)
#show raw: set text(size: 8pt)

#let mark(from, to, top, height, colour) = place(
  dx: from * 100%, dy: top, rect(width: (to - from) * 100%, height: height, fill: colour),
)

#let drawn(bar) = box(width: 100%, height: 9pt, fill: luma(243), {
  mark(bar.start, bar.end, 0pt, 9pt, fill)
  if bar.low != none {
    mark(bar.low, bar.high, 4.1pt, 0.8pt, ink)
    for end in (bar.low, bar.high) { place(dx: end * 100% - 0.4pt, dy: 2pt, rect(width: 0.8pt, height: 5pt, fill: ink)) }
  }
})

#let chart(bars) = table(
  columns: (30%, 10%, 20%, 9%, 1fr),
  align: (left + horizon, right + horizon, right + horizon, right + horizon, horizon),
  inset: (x: 4pt, y: 3pt),
  stroke: none,
  table.header(..("", "Value", if bars.any(bar => bar.interval != "") { "Interval" } else { "" }, "Count", "").map(emph)),
  table.hline(stroke: 0.5pt + accent),
  ..bars.map(bar => (bar.label, strong(bar.value), bar.interval, bar.n, drawn(bar))).flatten(),
)

#text(size: 22pt, weight: "bold", fill: accent, report.title) #h(1fr) #text(size: 13pt, emph[Balance report])
#line(length: 100%, stroke: accent)
#report.opening.join(linebreak())

#for section in report.sections {
  heading(section.title)
  block(sticky: section.bars.len() > 0, section.lines.map(par).join())
  if section.bars.len() > 0 { block(breakable: section.bars.len() > 15, chart(section.bars)) }
  if section.code != "" { block(width: 100%, fill: luma(243), inset: 6pt, raw(section.code, block: true)) }
}
