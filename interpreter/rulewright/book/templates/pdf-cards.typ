// Cards, edge to edge on their sheets, so that one cut parts two.

#let card-sizes = (usual: (63mm, 88mm), tall: (89mm, 127mm), wide: (127mm, 89mm))

// Lengths inside the border. Everything on an oversized card is `zoom` times as large.
#let card-plan(shape, has-art) = {
  let (width, height) = card-sizes.at(shape)
  let zoom = if shape == "usual" { 1 } else { 1.25 }
  let art = if has-art { (if shape == "wide" { 0.36 } else { 0.38 }) * (height - 6mm) } else { 0mm }
  let text-top = 17.5mm * zoom + art
  (
    width: width, height: height, zoom: zoom, art: art, text-top: text-top,
    text-width: width - 6mm - 5mm * zoom, text-height: height - 6mm - 10.5mm * zoom - text-top,
  )
}

#let card-text(body, size, plan) = {
  set text(size: size)
  set par(justify: false, leading: 0.16em)
  block(width: plan.text-width, body)
}

#let card-type-size((body, plan)) = {
  let size = 10.5pt * plan.zoom
  while size > 0.5pt and measure(card-text(body, size, plan)).height > plan.text-height { size *= 0.95 }
  size.pt()
}

#let card(name, cost, type-line, body, size, corner, footer, colour, border-label, art, plan) = {
  set par(justify: false)
  let zoom = plan.zoom
  let border = if colour == none { shade } else { rgb(colour) }
  let bar(y, height, body, ..style) = place(top + left, dy: y, block(
    width: 100%, height: height * zoom, inset: (x: 2.5mm * zoom), ..style, align(horizon, body),
  ))
  let foot = plan.height - 6mm
  let face = block(width: 100%, height: 100%, fill: white, stroke: 0.7pt + ink, radius: 1.5mm, {
    bar(0mm, 9mm, grid(
      columns: (1fr, auto), column-gutter: 1.5mm,
      squeezed(text(size: 11.5pt * zoom, weight: "bold", name)), text(size: 11pt * zoom, run(cost, "\u{200A}")),
    ))
    if art != none {
      place(top + left, dy: 9mm * zoom, block(stroke: 0.5pt + ink, image(art, width: 100%, height: plan.art, fit: "cover")))
    }
    bar(9mm * zoom + plan.art, 6.5mm, squeezed(text(size: 9pt * zoom, weight: "semibold", type-line)), fill: tint, stroke: 0.5pt + ink)
    place(top + left, dx: 2.5mm * zoom, dy: plan.text-top, card-text(body, size, plan))
    bar(foot - 10mm * zoom, 6mm, grid(
      columns: (1fr, auto), column-gutter: 2mm,
      if border-label not in (none, "") {
        squeezed(box(fill: ink, radius: 1mm, inset: (x: 1.8mm, y: 0.8mm), text(size: 8pt * zoom, weight: "bold", fill: white, tracking: 0.05em, upper(border-label))))
      },
      if corner != "" { box(stroke: 0.8pt + ink, radius: 1mm, inset: (x: 2.2mm, y: 0.7mm), text(size: 12pt * zoom, weight: "bold", corner)) },
    ))
    bar(foot - 4mm * zoom, 3.6mm, squeezed(text(size: 6.5pt * zoom, fill: muted, footer)))
  })
  block(width: plan.width, height: plan.height, fill: border, stroke: 0.2pt + faint, inset: 3mm, breakable: false, face)
}

#let card-back(shape, ornament) = {
  let (width, height) = card-sizes.at(shape).sorted()
  page(width: width, height: height, margin: 3mm, fill: accent, header: none, footer: none, {
    block(width: 100%, height: 100%, fill: tint, radius: 1.5mm, inset: 4mm, align(center + horizon, {
      scaled(ornament, 0.72 * width / ornament.width)
      block(squeezed(spaced-caps(book.title, size: 13pt, weight: "bold", fill: accent)))
    }))
  })
}

// A wide card lies on its side.
#let card-grid(cards, shape, across, x, y) = {
  let (width, height) = card-sizes.at(shape).sorted()
  for (at, each) in cards.enumerate() {
    let upright = if shape == "wide" { rotate(-90deg, reflow: true, each) } else { each }
    place(dx: x + calc.rem(at, across) * width, dy: y + calc.quo(at, across) * height, upright)
  }
}

#let card-sheets(shape, cards) = {
  let across = if shape == "usual" { 3 } else { 2 }
  let (width, height) = card-sizes.at(shape).sorted()
  let (x, y) = ((sheet.width - across * width) / 2, (sheet.height - across * height) / 2)
  let mark(start, end) = place(line(start: start, end: end, stroke: 0.4pt + ink))
  for some in cards.chunks(across * across) {
    page(margin: 0pt, header: none, footer: none, {
      card-grid(some, shape, across, x, y)
      for cut in range(across + 1) {
        for from in (y - 6mm, y + across * height + 1mm) { mark((x + cut * width, from), (x + cut * width, from + 5mm)) }
        for from in (x - 6mm, x + across * width + 1mm) { mark((from, y + cut * height), (from + 5mm, y + cut * height)) }
      }
    })
  }
}

#let card-picture(each) = page(width: auto, height: auto, margin: 0pt, header: none, footer: none, each)

#let card-mosaic(shape, across, down, cards) = {
  let (width, height) = card-sizes.at(shape).sorted()
  page(width: across * width, height: down * height, margin: 0pt, header: none, footer: none, card-grid(cards, shape, across, 0pt, 0pt))
}
