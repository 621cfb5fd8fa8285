// Cards of 63 x 88 mm, nine to a page and edge to edge, so that one cut parts two.

#let card-size = (width: 63mm, height: 88mm)
#let card-text-area = (width: 52mm, height: 53mm)

#let card-text(body, size) = {
  set text(size: size)
  set par(justify: false, leading: 0.16em)
  block(width: card-text-area.width, body)
}

#let card-type-size(body) = {
  let size = 10.5pt
  while size > 0.5pt and measure(card-text(body, size)).height > card-text-area.height { size *= 0.95 }
  size.pt()
}

#let card(name, cost, type-line, body, size, corner, footer, colour, border-label) = {
  set par(justify: false)
  let border = if colour == none { shade } else { rgb(colour) }
  let bar(y, height, body, ..style) = place(top + left, dy: y, block(
    width: 100%, height: height, inset: (x: 2.5mm), ..style, align(horizon, body),
  ))
  let face = block(width: 100%, height: 100%, fill: white, stroke: 0.7pt + ink, radius: 1.5mm, {
    bar(0mm, 9mm, grid(
      columns: (1fr, auto), column-gutter: 1.5mm, squeezed(text(size: 11.5pt, weight: "bold", name)), text(size: 11pt, run(cost)),
    ))
    bar(9mm, 6.5mm, squeezed(text(size: 9pt, weight: "semibold", type-line)), fill: tint, stroke: 0.5pt + ink)
    place(top + left, dx: 2.5mm, dy: 18mm, card-text(body, size))
    bar(72mm, 6mm, grid(
      columns: (1fr, auto), column-gutter: 2mm,
      if border-label not in (none, "") {
        squeezed(box(fill: ink, radius: 1mm, inset: (x: 1.8mm, y: 0.8mm), text(size: 8pt, weight: "bold", fill: white, tracking: 0.05em, upper(border-label))))
      },
      if corner != "" { box(stroke: 0.8pt + ink, radius: 1mm, inset: (x: 2.2mm, y: 0.7mm), text(size: 12pt, weight: "bold", corner)) },
    ))
    bar(78mm, 3.6mm, squeezed(text(size: 6.5pt, fill: muted, footer)))
  })
  block(..card-size, fill: border, stroke: 0.2pt + faint, inset: 3mm, breakable: false, face)
}

#let card-sheets(cards) = for nine in cards.chunks(9) {
  let (width, height) = card-size
  let (x, y) = ((sheet.width - 3 * width) / 2, (sheet.height - 3 * height) / 2)
  let mark(start, end) = place(line(start: start, end: end, stroke: 0.4pt + ink))
  page(margin: 0pt, header: none, footer: none, {
    for (at, each) in nine.enumerate() {
      place(dx: x + calc.rem(at, 3) * width, dy: y + calc.quo(at, 3) * height, each)
    }
    for cut in range(4) {
      for from in (y - 6mm, y + 3 * height + 1mm) { mark((x + cut * width, from), (x + cut * width, from + 5mm)) }
      for from in (x - 6mm, x + 3 * width + 1mm) { mark((from, y + cut * height), (from + 5mm, y + cut * height)) }
    }
  })
}
