// How each inline and block looks. `book`, `sheet` and `measuring` are defined before this file.

#let ink = rgb("#1c1a19")
#let accent = rgb(book.accent)
#let muted = rgb("#5c554e")
#let faint = rgb("#a39a8d")
#let shade = rgb("#e2d8c6")
#let tint = rgb("#f5f0e6")
#let colours = (ink: ink, accent: accent, faint: faint, shade: shade, tint: tint, paper: white)
#let dense = book.layout == "reference"

// Inlines

#let run(..parts) = for part in parts.pos() [#part]
#let spaced-caps(body, ..style) = text(tracking: 0.07em, ..style, smallcaps(all: true, body))
#let typed(body) = text(font: "DejaVu Sans Mono", size: 0.8em, hyphenate: false, body)
#let outside-link(url, body) = link(url, underline(stroke: 0.4pt + faint, offset: 0.16em, text(hyphenate: false, run(body))))

// Nothing has a page yet while it is measured, so leave room for a long number.
#let page-of(anchor) = if measuring { "000" } else { context str(locate(label(anchor)).page()) }
#let link-to(anchor, body) = if measuring { body } else { link(label(anchor), body) }
#let anchored(anchor) = [#metadata(none)#label(anchor)]

#let cross-reference(anchor, show-page, body) = link-to(anchor, {
  text(fill: accent, run(body))
  if show-page [ (p.~#page-of(anchor))]
})

#let mana(code, tints) = {
  let (first, second) = tints.map(rgb)
  let fill = if first == second { first } else { gradient.linear(first, second, angle: 20deg).sharp(2) }
  let width = if code.len() == 1 { 0.96em } else { 0.4em + 0.39em * code.len() + 0.28em * code.matches("W").len() }
  let letters = text(
    size: 0.72em, weight: "bold", style: "normal", fill: ink, tracking: 0pt, number-type: "lining",
    top-edge: "cap-height", bottom-edge: "baseline", code,
  )
  // The outer box has no height, so that a symbol never pushes lines apart.
  box(width: width + 0.1em, height: 0pt, place(bottom + center, dy: 0.19em, box(
    width: width, height: 0.96em, radius: 0.48em, fill: fill, stroke: 0.045em + ink,
    align(center + horizon, box(width: 8em, letters)),
  )))
}

// A picture shrinks to fit, and is never enlarged.
#let fitted(file, width, height) = {
  let natural = measure(image(file))
  let factor = calc.min(1, width / natural.width, height / natural.height)
  image(file, width: natural.width * factor, height: natural.height * factor)
}

#let picture(file, caption) = box(width: 100%, inset: (y: 0.2em), layout(size => align(center, {
  set par(justify: false)
  block(fitted(file, size.width, 0.5 * sheet.height))
  if caption != none { block(above: 0.4em, text(size: sheet.small-type-size, style: "italic", fill: muted, run(caption))) }
})))

// Shrinks what is too wide for one line, so that it keeps its place.
#let squeezed(body) = layout(size => {
  let width = measure(body).width
  if width <= size.width { body } else { scale(size.width / width * 100%, reflow: true, box(width: width + 0.1pt, body)) }
})

// Running text

#let passage(..blocks) = blocks.pos().join()
#let paragraph(body) = par(run(body))
#let diamond(size, fill: accent) = polygon(
  fill: fill, (0pt, size / 2), (size / 2, 0pt), (size, size / 2), (size / 2, size),
)
#let flourish(width) = grid(
  columns: (width / 2, auto, auto, auto, width / 2), column-gutter: 3pt, align: horizon,
  line(length: 100%, stroke: 0.5pt + accent), diamond(3.5pt), diamond(6.5pt), diamond(3.5pt),
  line(length: 100%, stroke: 0.5pt + accent),
)
#let divider-ornament() = block(width: 100%, align(center, flourish(60pt)))

// Typst gives a heading a size and weight of its own. This one keeps those of the text around it.
#let bookmark(level, title, anchor) = context {
  let style = (size: text.size, weight: text.weight)
  show heading: it => text(..style, it.body)
  [#heading(level: level, title)#if anchor != none { label(anchor) }]
}

#let chapter-title(number, body) = block(width: 100%, {
  set block(spacing: 0pt)
  let title = text(size: if book.layout in ("supplement", "module") { 21pt } else { 25pt }, weight: "semibold", fill: accent, body)
  if number == none { block(title) } else {
    let numeral = text(size: 17pt, weight: "bold", fill: white, top-edge: "cap-height", bottom-edge: "baseline", str(number))
    let plaque = box(height: 27pt, width: calc.max(27pt, 11pt * str(number).len()), fill: accent, align(center + horizon, numeral))
    grid(columns: (auto, 1fr), column-gutter: 10pt, align: horizon, plaque, title)
  }
  block(above: 6pt, below: 0pt, line(length: 100%, stroke: 1.5pt + accent))
  block(above: 2.6pt, line(length: 100%, stroke: 0.4pt + accent))
})

#let titled(level, number, anchor, title) = {
  let body = bookmark(level, title, anchor)
  set par(justify: false, leading: 0.1em)
  block(width: 100%, sticky: true, above: 1em, if level == 1 and dense {
    block(width: 100%, fill: accent, inset: (x: 4pt, y: 2.6pt), text(size: 1.2em, weight: "bold", fill: white, body))
  } else if level == 1 {
    chapter-title(number, body)
  } else if level == 2 {
    text(size: if dense { 1.2em } else { 1.42em }, weight: "semibold", fill: accent, body)
  } else {
    text(size: 1.08em, weight: "bold", style: "italic", body)
  })
}

#let scene-title(number, anchor, title, tag) = block(width: 100%, sticky: true, inset: (bottom: 3.5pt), stroke: (bottom: 1pt + accent), {
  set par(justify: false, leading: 0.1em)
  let numeral = text(size: 14pt, weight: "bold", fill: white, top-edge: "cap-height", bottom-edge: "baseline", str(number))
  grid(
    columns: (23pt, 3fr, 2fr), column-gutter: 8pt, align: (horizon, horizon, right + horizon),
    box(width: 23pt, height: 23pt, radius: 50%, fill: accent, align(center + horizon, numeral)),
    text(size: 17pt, weight: "semibold", fill: accent, bookmark(2, title, anchor)), text(style: "italic", fill: muted, tag),
  )
})

#let item-list(numbered, start, depth, gap, ..items) = {
  let items = items.pos().map(run)
  set block(spacing: gap)
  set par(spacing: gap)
  if numbered {
    let pattern = ("1.", "a.", "i.").at(calc.rem(depth, 3))
    let marker(number) = {
      let shown = numbering(if number in range(1, 27) { pattern } else { "1." }, number)
      box(width: calc.max(1.2em, 0.4em * shown.len()), align(right, text(weight: "bold", fill: accent, shown)))
    }
    enum(start: start, numbering: marker, spacing: gap, body-indent: 0.45em, ..items)
  } else {
    list(marker: (text(fill: accent)[•], text(fill: accent)[–]), indent: 0.6em, body-indent: 0.65em, spacing: gap, ..items)
  }
}

#let caption(title, after: none) = if title != "" {
  block(below: 0.35em, sticky: true, {
    set par(justify: false)
    text(weight: "bold", title)
    if after != none { text(style: "italic", fill: muted, size: 0.9em, after) }
  })
}
#let small-note(note) = if note != none {
  block(above: 0.45em, text(size: 0.85em, style: "italic", fill: muted, run(note)))
}

// A name that may not fit its column.
#let tight(name) = pad(right: 0.4em, squeezed(name))

#let name-list(title, across, names) = block(width: 100%, {
  caption(title)
  set text(size: sheet.small-type-size)
  set par(justify: false)
  let rows = calc.ceil(names.len() / across)
  grid(
    columns: (1fr,) * across, inset: (y: 0.13em),
    ..names.enumerate().map(((at, name)) => grid.cell(x: calc.quo(at, rows), y: calc.rem(at, rows), name)),
  )
})

// The margin above and below is an outset, so that the lines measure the same apart as together.
#let code-block(lines) = block(width: 100%, fill: tint, inset: (x: 6pt), outset: (y: 3pt), {
  set par(justify: false, leading: 0.3em)
  show raw: set text(size: 8pt)
  for each in lines { block(spacing: 0pt, inset: (y: 1.3pt), raw(if each == "" { " " } else { each })) }
})

// Tables and boxes

#let data-table(
  shares, aligns, type-scale, cells, first-row: 0, is-long: false, anchor: none, opens: false, title: "", header: none, note: none,
) = block(width: 100%, {
  if anchor != none { place(anchored(anchor)) }
  caption(title, after: if first-row > 0 [ continued])
  let header-rows = if header == none { 0 } else { 1 }
  block(above: 0pt, below: 0pt, stroke: (bottom: 0.7pt + accent, top: if opens { 0.7pt + accent }), {
    set text(size: sheet.small-type-size * type-scale)
    set par(justify: false, leading: 0.14em)
    table(
      columns: shares.map(share => share * 1fr),
      align: (x, y) => (
        (left: left, center: center, right: right).at(aligns.at(x)) + if y < header-rows { bottom } else { top }
      ),
      stroke: none,
      inset: (x: 0.42em, y: if dense or is-long { 0.18em } else { 0.29em }),
      fill: (x, y) => if y < header-rows { accent } else if calc.odd(y - header-rows + first-row) { tint },
      ..if header != none { (table.header(..header.map(cell => text(weight: "bold", fill: white, hyphenate: false, run(cell)))),) },
      ..cells,
    )
  })
  small-note(note)
})

#let stat-block(anchor, name, tag, flavour, fields, body) = block(width: 100%, {
  set par(justify: false, spacing: 0.35em)
  set block(spacing: 0.35em)
  block(
    width: 100%, fill: tint, stroke: (top: 1.1pt + accent), inset: (x: 5pt, top: 0.38em, bottom: 0.28em), sticky: true,
    layout(size => grid(
      columns: (1fr, calc.min(measure(run(tag)).width + 1pt, size.width / 2)), column-gutter: 6pt,
      align: (left + horizon, right + horizon),
      text(size: 1.17em, weight: "bold", fill: accent, bookmark(4, name, anchor)),
      text(size: 0.92em, weight: "semibold", run(tag)),
    )),
  )
  set text(size: 0.95em)
  if flavour != none or fields != () or body != none {
    block(width: 100%, inset: (x: 5pt), {
      if flavour != none { par(text(style: "italic", fill: muted, run(flavour))) }
      for (name, value) in fields {
        par(hanging-indent: 1em, [#text(weight: "bold", name)#h(0.5em)#value])
      }
      body
    })
  }
})

// Each style has its own frame, so that they can be told apart without colour.
#let callout(style, kind, title, body, part: false, opens: true, anchor: "") = {
  let frame = (
    example: (fill: tint, stroke: (left: 2.5pt + accent)),
    ruling: (stroke: if part { (x: 0.5pt + muted) } else { 0.5pt + muted }),
    note: (stroke: (left: (thickness: 1.2pt, paint: ink, dash: "dotted"))),
    read-aloud: (fill: tint, stroke: (x: 1pt + ink)),
    quote: (stroke: (left: 1.5pt + shade)),
    game-master: (fill: white, stroke: (thickness: 0.8pt, paint: ink, dash: "dashed")),
    where-it-leads: (stroke: (left: 2.5pt + accent)),
    box: (stroke: (y: 0.7pt + accent)),
    boss: (stroke: 1.8pt + accent),
    person: (fill: tint, stroke: (y: 1.8pt + accent)),
    handout: (stroke: 1pt + ink),
  ).at(style)
  let padding = if style in ("note", "quote", "where-it-leads") { 0.2em } else { 0.6em }
  let inset = (x: 0.8em, top: if opens { padding } else { 0pt }, bottom: if part { 0.45em } else { padding })
  block(width: 100%, inset: inset, ..frame, {
    set text(size: 0.93em)
    set par(justify: false, spacing: 0.45em)
    if opens and anchor != "" { place(anchored(anchor)) }
    if opens and kind + title != "" {
      block(below: 0.35em, sticky: true, {
        if kind != "" { spaced-caps(kind, weight: "bold", fill: accent, size: 1.05em) + h(0.6em) }
        if style == "person" { text(size: 1.25em, weight: "bold", fill: accent, title) }
        else if style in ("box", "boss") { spaced-caps(title, weight: "bold", fill: accent, size: 1.05em) }
        else { text(weight: "bold", title) }
      })
    }
    set text(style: "italic") if style in ("read-aloud", "quote")
    body
  })
}

// Its type is as large as its page has room for.
#let handout(kind, title, anchor, room, body) = block(width: 100%, height: room, stroke: 1.5pt + accent, inset: 4pt, breakable: false, {
  place[#metadata(none)<handout-page>]
  block(width: 100%, height: 100%, stroke: 0.4pt + accent, inset: 36pt, layout(size => {
    let page(points) = {
      set text(size: points)
      set par(justify: false, leading: 0.45em, spacing: 0.9em)
      align(center, {
        block(spaced-caps(kind, size: 11pt, fill: muted))
        block(text(size: 26pt, weight: "semibold", fill: accent, bookmark(2, title, anchor)))
        block(spacing: 18pt, flourish(150pt))
      })
      body
    }
    let fitting = (21pt, 17pt, 14pt, 12pt).find(points => measure(page(points), width: size.width).height < size.height)
    block(height: size.height, v(1fr) + page(if fitting == none { 10pt } else { fitting }) + v(1.6fr))
  }))
})

// Diagrams

#let paint(name) = if name != none { colours.at(name) }
#let pen(name, thickness, dashed: false) = if name != none {
  stroke(paint: paint(name), thickness: thickness, cap: "round", join: "round", dash: if dashed { (2pt, 2.5pt) })
}
#let in-points(point) = point.map(length => length * 1pt)

#let draw-path(points, colour, thickness, fill, closed, dashed) = place(top + left, curve(
  stroke: pen(colour, thickness, dashed: dashed), fill: paint(fill), curve.move(in-points(points.first())),
  ..points.slice(1).map(point => curve.line(in-points(point))), ..if closed { (curve.close(mode: "straight"),) },
))
#let draw-disc(centre, radius, colour, thickness, fill) = {
  let (x, y) = in-points(centre)
  place(top + left, dx: x - radius, dy: y - radius, circle(radius: radius, stroke: pen(colour, thickness), fill: paint(fill)))
}
#let draw-label(centre, words, size, colour, bold) = {
  let (x, y) = in-points(centre)
  let style = (size: size, fill: paint(colour), weight: if bold { "bold" } else { "regular" })
  place(top + left, dx: x - 1000pt, dy: y - size * 0.48, box(width: 2000pt, align(center, text(..style, words))))
}
#let drawing(width, height, ..shapes) = (
  width: width, height: height, body: block(width: width, height: height, breakable: false, shapes.pos().join()),
)
#let scaled(picture, factor) = scale(factor * 100%, reflow: true, picture.body)
#let fit-factor(picture, width, height) = calc.min(width / picture.width, height / picture.height)

#let diagram(title, note, tallest, picture) = block(width: 100%, breakable: false, {
  caption(title)
  layout(size => align(center, scaled(picture, calc.min(1.1, fit-factor(picture, size.width, tallest)))))
  small-note(note)
})

// A mat is turned on its side when that makes its cells larger.
#let mat(title, note, room, picture) = block(width: 100%, height: room, breakable: false, grid(
  columns: 1fr, rows: (auto, 1fr, auto), row-gutter: 6pt,
  text(size: 1.42em, fill: accent, caption(title)),
  layout(size => {
    let upright = fit-factor(picture, size.width, size.height)
    let turned = fit-factor(picture, size.height, size.width)
    align(center + horizon, if turned > upright * 1.1 { rotate(-90deg, reflow: true, scaled(picture, turned)) } else { scaled(picture, upright) })
  }),
  small-note(note),
))

#let chart-bar(bar, interval) = box(width: 100%, height: 9pt, fill: tint, {
  let mark((from, to), height, fill) = place(horizon, dx: from * 100%, rect(width: (to - from) * 100%, height: height, fill: fill))
  mark(bar, 9pt, color.mix((accent, 45%), (shade, 55%), space: rgb))
  if interval != none {
    mark(interval, 0.8pt, ink)
    for end in interval { place(horizon, dx: end * 100% - 0.4pt, rect(width: 0.8pt, height: 5pt, fill: ink)) }
  }
})

// `widths` are the figures' columns, in ems. Each row is (label, figures, bar, interval).
#let chart(widths, header, rows) = block(width: 100%, {
  set text(number-width: "tabular")
  set par(justify: false)
  table(
    columns: (1fr, ..widths.map(width => width * 1em), 30%), stroke: none, inset: (x: 4pt, y: 2pt),
    align: (x, y) => horizon + if x == 0 { left } else { right },
    ..if header != none { (table.header(none, ..header.map(emph), none), table.hline(stroke: 0.5pt + accent)) },
    ..rows.map(((label, figures, bar, interval)) => (
      label, ..figures.enumerate().map(((at, it)) => if at == 0 { strong(it) } else { it }), chart-bar(bar, interval),
    )).flatten(),
  )
})

// Forms

#let form(title, gap, ..parts) = block(width: 100%, {
  set par(justify: false)
  if title != "" {
    block(
      width: 100%, below: 0.5em, inset: (bottom: 0.25em), stroke: (bottom: 1pt + accent), sticky: true,
      spaced-caps(title, weight: "bold", fill: accent, size: 1.25em),
    )
  }
  for part in parts.pos() { block(width: 100%, spacing: gap, part) }
})

#let figures(most, fields) = if fields != () {
  let rows = calc.ceil(fields.len() / calc.max(most, 1))
  grid(columns: (1fr,) * calc.ceil(fields.len() / rows), gutter: 7pt, ..fields.map(((name, value)) => block(
    width: 100%, stroke: 0.9pt + ink, radius: 4pt, clip: true, breakable: false,
    grid(
      columns: 1fr, rows: (36pt, 15pt), align: center + horizon, inset: (x: 3pt), fill: (x, y) => if y == 1 { tint },
      squeezed(text(size: 23pt, weight: "semibold", run(value))), squeezed(spaced-caps(name, weight: "bold")),
    ),
  )))
}

#let field-grid(across, fields) = grid(
  columns: (1fr,) * across, column-gutter: 14pt, inset: (top: 0.55em, bottom: 0.25em), align: bottom,
  stroke: (bottom: 0.4pt + faint),
  ..fields.map(((name, value)) => [#text(fill: muted, size: 0.92em, name)#h(0.6em)#h(1fr)#text(weight: "semibold", run(value))]),
)

#let blank-lines(count) = for _ in range(count) {
  block(width: 100%, height: 1.8em, spacing: 0pt, breakable: false, stroke: (bottom: 0.4pt + faint))
}
