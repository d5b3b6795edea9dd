"""Finds the cross-checks and the anchors of each line, and lists the spans of `spans.pxd`."""

# fastcore: hot loops

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcmp

from fastcore.runtime._native.bits cimport lowest_bit
from fastcore.runtime._native.buffer cimport Buffer, append
from fastcore.words._tiles.anagrams cimport (
    BLANK, MAX_RACK, MAX_SIDE, NO_LETTER, Table, bucket_start, letters_of, may_hold
)


cdef struct Top:
    # The three largest of some numbers.
    int32_t first, second, third


cdef int find_spans(
    const Rules* rules, const Rack* rack, const uint8_t* board, Square* squares, Buffer* spans
) except -1 nogil:
    """Append each span that the rack may fill. `squares` has room for the board twice over."""
    cdef int width = rules.sides[0], height = rules.sides[1], down, line, x, cell, along, across
    cdef uint64_t taken[2][MAX_SIDE + 2]  # By direction and line, with an empty line at each end.
    cdef uint64_t anchors, crossed, any_taken = 0
    cdef Square* square
    for line in range(MAX_SIDE + 2):
        taken[0][line] = taken[1][line] = 0
    for line in range(height):
        for x in range(width):
            taken[0][line + 1] |= <uint64_t>(board[line * width + x] != NO_LETTER) << x
            taken[1][x + 1] |= <uint64_t>(board[line * width + x] != NO_LETTER) << line
        any_taken |= taken[0][line + 1]
    for down in range(2):
        along, across = width if down else 1, 1 if down else width
        for line in range(rules.sides[1 - down]):
            crossed = (taken[down][line] | taken[down][line + 2]) & ~taken[down][line + 1]
            anchors = crossed | taken[down][line + 1]
            if not any_taken and line == rules.sides[1 - down] // 2:
                anchors = 1ULL << rules.sides[down] // 2
            if not anchors:
                continue
            for x in range(rules.sides[down]):
                cell, square = line * across + x * along, squares + x
                square[0] = Square(
                    rack.playable, rules.values[rack.tiles[0]], 0,
                    board[cell], rules.letter_factors[cell], rules.word_factors[cell], 0,
                )
                if square.tile != NO_LETTER:
                    square.allowed = 1ULL << square.tile % BLANK
                elif crossed >> x & 1:
                    cross(
                        rules, rack, board + x * along, across, taken[1 - down][x + 1], line, square
                    )
            add_spans(rules, rack, squares, anchors, down, line, spans)
            squares += rules.sides[down]
    return 0


cdef void cross(
    const Rules* rules, const Rack* rack, const uint8_t* line, int step, uint64_t taken, int gap,
    Square* square,
) noexcept nogil:
    """Narrow a square to the letters that make a word of the tiles around it in the other line."""
    cdef int start = gap, stop = gap + 1 + lowest_bit(~taken >> (gap + 1)), x, fits
    cdef uint8_t word[MAX_SIDE]
    while start and taken >> (start - 1) & 1:
        start -= 1
    for x in range(start, stop):
        word[x] = line[x * step] % BLANK
        square.cross_score += rules.values[line[x * step]] * square.word_factor
    square.cross_weight = square.letter_factor * square.word_factor
    if stop - start == 2:  # Most cross-words are so short.
        square.allowed &= rules.partners[2 * word[start + (gap == start)] + gap - start]
    else:
        square.allowed = completing(rules, word + start, stop - start, gap - start, rack.playable)
    square.dearest = 0
    for x in range(rack.size):
        fits = square.allowed >> rack.tiles[x] & 1
        square.dearest = max(square.dearest, fits * rules.values[rack.tiles[x]])


cdef inline uint64_t completing(
    const Rules* rules, uint8_t* word, int length, int gap, uint64_t letters
) noexcept nogil:
    """Those of the letters that make a word if they are put in its gap."""
    cdef const Table* table = &rules.tables[length]
    cdef const uint64_t* entry
    cdef uint64_t around = 0, key, hopeful = 0, found = 0
    cdef int x, letter
    for x in range(length):
        around += rules.keys[word[x]]
    while letters:
        letter = lowest_bit(letters)
        letters &= letters - 1
        hopeful |= <uint64_t>may_hold(table, around + rules.keys[letter]) << letter
    while hopeful:
        word[gap] = letter = lowest_bit(hopeful)
        hopeful &= hopeful - 1
        key = around + rules.keys[letter]
        entry = bucket_start(table, key >> table.shift)
        while entry != bucket_start(table, (key >> table.shift) + 1):
            if entry[0] == key and memcmp(letters_of(entry), word, length) == 0:
                found |= 1ULL << letter
            entry += table.stride
    return found


cdef inline Top including(Top top, int32_t number) noexcept nogil:
    return Top(
        max(top.first, number),
        max(top.second, min(top.first, number)),
        max(top.third, min(top.second, number)),
    )


cdef int add_spans(
    const Rules* rules, const Rack* rack, const Square* squares, uint64_t anchors, int down,
    int line, Buffer* spans,
) except -1 nogil:
    """Append the spans of one line that cover an anchor."""
    cdef int side = rules.sides[down], start, x, gaps, anchor
    cdef int64_t face, factor, crossings, dearest_along, dearest_across
    cdef int64_t others[MAX_RACK + 1]  # By number of tiles: the most that all but two are worth.
    cdef int64_t first = rules.values[rack.tiles[0]], second = rules.values[rack.tiles[1]]
    cdef uint64_t key, tightest
    cdef Top along, across
    cdef const Square* square
    cdef Span* span
    for x in range(rack.size + 1):
        others[x] = others[x - 1] + rules.values[rack.tiles[x - 1]] if x > 2 else 0
    for start in range(side):
        if not anchors >> start:
            break
        anchor = start + lowest_bit(anchors >> start)
        if anchor - start > rack.size or start and squares[start - 1].tile != NO_LETTER:
            continue
        key = gaps = face = crossings = dearest_along = dearest_across = 0
        factor, tightest = 1, rack.playable
        along = across = Top(0, 0, 0)
        for x in range(start, side):
            square = squares + x
            if square.tile != NO_LETTER:
                key += rules.keys[square.tile % BLANK]
                face += rules.values[square.tile]
            elif gaps == rack.size or not square.allowed:
                break
            else:
                gaps += 1
                factor *= square.word_factor
                crossings += square.cross_score
                along = including(along, square.letter_factor)
                across = including(across, square.cross_weight)
                dearest_along += square.dearest * square.letter_factor
                dearest_across += square.dearest * square.cross_weight
                tightest = square.allowed if tightest == rack.playable else tightest
            if x < anchor or x + 1 < side and squares[x + 1].tile != NO_LETTER:
                continue
            if x == start or not gaps or down and gaps == 1 and across.first:
                continue  # One tile that makes a word across is listed as across.
            span = <Span*>append(spans, sizeof(Span))
            span.squares, span.key = squares + start, key
            span.tightest, span.factor = tightest, factor
            span.row, span.col = start if down else line, line if down else start
            span.down, span.length, span.gaps = down, x + 1 - start, gaps
            span.base = face * factor + crossings + rules.bonus * (gaps == rules.rack_size)
            span.weights[0] = factor * along.first + across.first
            span.weights[1] = factor * along.second + across.second
            span.weights[2] = factor * along.third + across.third
            span.bound = span.base + min(
                span.weights[0] * first + span.weights[1] * second + span.weights[2] * others[gaps],
                factor * dearest_along + dearest_across,
            )
    return 0
