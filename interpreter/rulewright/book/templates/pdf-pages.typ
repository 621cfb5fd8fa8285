// The page itself, and the matter before and after the text: title, contents and index.

#let version-line = if book.version != "" [Version #book.version]

#let has-running-heads = book.layout in ("book", "supplement", "module")

#let running-head() = context {
  let number = here().page()
  let chapters = heading.where(level: 1)
  let chapter = query(chapters.after(here())).first(default: none)
  if chapter == none or chapter.location().page() > number {
    chapter = query(chapters.before(here())).last(default: none)
  }
  if number > 1 and query(<handout-page>).all(mark => mark.location().page() != number) {
    set par(justify: false)
    grid(
      columns: (1fr, 1fr), column-gutter: 1em, align: (left + bottom, right + bottom),
      squeezed(spaced-caps(book.title, fill: muted)), if chapter != none { squeezed(spaced-caps(chapter.body, fill: muted)) },
    )
  }
}

#let running-foot() = context {
  let number = text(weight: "semibold", fill: accent, str(here().page()))
  if has-running-heads {
    let rule = line(length: 26pt, stroke: 0.4pt + faint)
    align(center, grid(columns: 5, column-gutter: 5pt, align: horizon, rule, diamond(3pt), number, diamond(3pt), rule))
  } else {
    set text(size: 8pt, fill: muted)
    let credit = if not dense { (book.subtitle, book.byline) }
    ((book.title, version-line) + credit).filter(part => part not in ("", none)).map(run).join[ · ]
    if book.layout in ("reference", "report") { h(1fr) + number }
  }
}

#let house-style(body) = {
  set document(title: book.title, author: book.authors, description: book.subtitle, date: none)
  set page(
    width: sheet.width, height: sheet.height, margin: (x: sheet.side, top: sheet.top, bottom: sheet.bottom),
    header: if has-running-heads and not measuring { running-head() }, header-ascent: 16pt,
    footer: if not measuring { running-foot() }, footer-descent: if dense { 10pt } else { 18pt },
  )
  set text(
    font: fonts, size: sheet.type-size, fill: ink, lang: "en",
    top-edge: 0.78em, bottom-edge: -0.22em, costs: (hyphenation: 160%, runt: 400%),
  )
  set par(justify: book.layout not in ("reference", "report"), linebreaks: "optimized", leading: if dense { 0.14em } else { 0.25em }, spacing: 0.55em)
  set block(spacing: 0.55em)
  body
}

#let answer(subjects, question) = context [#metadata(subjects.map(question))<answer>]

// Each column is a list of (gap above, whether it is a heading, content).
#let band(gap, height, overflows, ..parts) = {
  let stacked(column) = for (gap, sticky, body) in column {
    block(width: 100%, above: gap, below: 0pt, sticky: sticky and overflows, breakable: overflows, body)
  }
  let parts = parts.pos()
  if overflows {
    block(above: gap, columns(parts.len(), gutter: sheet.gutter, stacked(parts.first())))
  } else {
    let width = (100% - sheet.gutter * (parts.len() - 1)) / parts.len()
    block(width: 100%, height: height - 0.01pt, above: gap, below: 0pt, breakable: false, for (at, column) in parts.enumerate() {
      place(top + left, dx: at * (width + sheet.gutter), block(width: width, height: sheet.height, stacked(column)))
    })
  }
}

// Where a scene has moved to the next page, the game master gets lines to write on.
#let room-for-notes(room) = if room > 0.2 * sheet.height {
  block(above: 24pt, below: 0pt, breakable: false, {
    block(below: 0pt, spaced-caps("Notes", fill: muted))
    blank-lines(calc.floor((room - 40pt) / (1.8 * sheet.type-size)))
  })
}

#let title-page(ornament) = page(header: none, footer: none, margin: 34pt, {
  set par(justify: false, leading: 0.12em)
  set text(hyphenate: false)
  place(rect(width: 100%, height: 100%, stroke: 2pt + accent))
  place(center + horizon, rect(width: 100% - 10pt, height: 100% - 10pt, stroke: 0.5pt + accent))
  for across in (left, right) {
    for down in (top, bottom) { place(across + down, pad(11pt, diamond(9pt))) }
  }
  block(width: 100%, height: 100%, inset: (x: 44pt, y: 50pt), breakable: false, align(center, layout(size => {
    let title(size) = text(size: size, weight: "semibold", fill: accent, tracking: 0.03em, smallcaps(book.title))
    let fits(points) = (
      measure(title(points), width: size.width).height < 130pt
        and book.title.split().all(word => measure(text(size: points * 1.1, smallcaps(word))).width < size.width)
    )
    let points = (56pt, 48pt, 40pt, 32pt, 24pt, 18pt).find(fits)
    block(height: size.height, {
      v(1.1fr)
      block(title(if points == none { 13pt } else { points }))
      block(spacing: 16pt, flourish(190pt))
      block(text(size: 17pt, style: "italic", book.subtitle))
      v(0.9fr)
      if book.cover == none { scaled(ornament, 1) } else { fitted(book.cover, size.width, 0.56 * size.height) }
      v(1.1fr)
      block(text(size: 13pt, book.byline))
      block(above: 10pt, spaced-caps(run(version-line), size: 12pt, fill: muted))
    })
  })))
})

#let banner(ornament) = block(width: 100%, inset: (bottom: 7pt), stroke: (bottom: 1.5pt + accent), {
  set par(justify: false, leading: 0.1em)
  let small-print = (book.byline, version-line).filter(part => part not in ("", none)).map(run).join[ · ]
  if book.cover != none {
    block(width: 100%, below: 10pt, layout(size => align(center, fitted(book.cover, size.width, 0.3 * sheet.height))))
  }
  grid(columns: (1fr, auto), column-gutter: 14pt, align: horizon, {
    block(text(size: if dense { 20pt } else { 32pt }, weight: "semibold", fill: accent, smallcaps(book.title)))
    if book.subtitle != "" { block(above: 3pt, text(size: 1.3em, style: "italic", book.subtitle)) }
    if small-print != none { block(above: 0.5em, text(fill: muted, small-print)) }
  }, if book.cover == none { scaled(ornament, if dense { 0.15 } else { 0.27 }) })
})

#let contents-title() = chapter-title(none, bookmark(1, "Contents", none))

#let contents-line(level, number, anchor, title) = {
  set par(justify: false)
  set text(weight: "semibold", size: 1.14em, fill: accent) if level == 1
  let leader = if level == 1 { h(1fr) } else { box(width: 1fr, inset: (left: 3pt), repeat(gap: 2.5pt, justify: false, text(fill: faint)[.])) }
  grid(
    columns: (21pt, 1fr, 20pt), align: (left, left, right + bottom),
    if number != none { str(number) }, link-to(anchor, title + leader), link-to(anchor, page-of(anchor)),
  )
}

#let index-pages(anchors) = if measuring { anchors.map(page-of).join(", ") } else {
  context anchors
    .map(anchor => (locate(label(anchor)).page(), anchor))
    .sorted(key: array.first)
    .dedup(key: array.first)
    .map(((number, anchor)) => link-to(anchor, str(number)))
    .join(", ")
}

#let index-letter(letter, ..entries) = {
  set par(justify: false, hanging-indent: 1em, leading: 0.15em)
  if letter != "" { block(below: 0.2em, text(size: 1.25em, weight: "bold", fill: accent, letter)) }
  for (term, anchors) in entries.pos() {
    block(spacing: 0pt, inset: (y: 0.1em), text(size: sheet.small-type-size, par[#term, #index-pages(anchors)]))
  }
}
