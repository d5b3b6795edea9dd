"""Finds a rack's plays, best first. Each is an anagram of a span's tiles and a subrack."""

# fastcore: hot loops

cimport cython
from libc.math cimport ceil
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

from fastcore.runtime._native.bits cimport highest_bit, lowest_bit
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, Buffer, append
from fastcore.runtime._native.hints cimport prefetch
from fastcore.words._tiles.anagrams cimport (
    BLANK, MAX_RACK, MAX_SIDE, NO_LETTER, Anagrams, Table, bucket_start, letters_of, may_hold
)
from fastcore.words._tiles.leaves cimport Leave, Leaves, find_leave, leave_key
from fastcore.words._tiles.spans cimport Rack, Rules, Span, Square, find_spans
from fastcore.words._trie.strings cimport STR_COST, to_str

cdef object new_tuple = tuple.__new__


cdef enum:
    QUEUES = 256  # One for each bound. The first has all lower ones, and the last all higher ones.
    FAR = 1 << 30  # See `rounded_up`.
    BATCH = 16  # Keys whose words are fetched from memory together.


cdef struct Subrack:
    # Some of the rack's tiles.
    uint64_t key
    uint64_t playable
    uint32_t places
    int32_t blanks
    int32_t values[3]  # Of the dearest tile, of the next, and of all the others.
    int32_t leave  # The value of the tiles that it leaves, rounded up.


cdef struct Lookup:
    const Span* span
    uint64_t key
    uint32_t places


cdef struct Found:
    const Span* span
    int64_t score
    double equity  # The score and the value of the leave, by which plays are ranked.
    uint32_t used  # A mask of places on the rack.
    uint8_t word[MAX_SIDE]


ctypedef const Found* Pointer


cdef struct Turn:
    const Rules* rules
    Rack rack
    Subrack* subracks[MAX_RACK + 2]  # By size: the first subrack. Those of the next size follow.
    double lookups[MAX_RACK + 1]  # By size: how many keys the subracks make, with their blanks.
    double* leaves  # By the places of a subrack: the value of its leave. NULL if all are 0.
    int32_t best_leaves[MAX_RACK + 1]  # By size: the highest `leave` of a subrack.
    bint only_best
    int64_t floor  # A play whose equity, rounded up, is less than this is of no use.
    Lookup waiting[BATCH]  # Those that a Bloom filter has let through.
    int waiting_count
    Found play
    Buffer* found
    Budget budget


@cython.final
cdef class Generator:
    """Takes checked arguments. A board or a rack has a byte for each tile: see `anagrams.pxd`."""

    cdef Anagrams anagrams
    cdef Rules rules
    cdef Leaves leaves
    cdef Arena arena

    def __cinit__(self, Anagrams anagrams not None, premiums, letters, rack_size, bonus, leaves):
        cdef Rules* rules = &self.rules
        self.anagrams, self.arena = anagrams, Arena()
        if leaves:
            fill_leaves(&self.leaves, leaves, anagrams.keys, self.arena)
        rules.tables, rules.keys, rules.partners = anagrams.tables, anagrams.keys, anagrams.partners
        rules.letters, rules.rack_size, rules.bonus = len(letters), rack_size, bonus
        rules.sides[0], rules.sides[1] = len(premiums[0]), len(premiums)
        rules.signs[NO_LETTER] = ord("?")
        for letter, (capital, small, value) in enumerate(letters):
            rules.signs[letter], rules.signs[letter + BLANK] = ord(capital), ord(small)
            rules.values[letter] = value
        for cell, premium in enumerate("".join(premiums)):
            rules.letter_factors[cell] = {"d": 2, "t": 3}.get(premium, 1)
            rules.word_factors[cell] = {"D": 2, "T": 3}.get(premium, 1)

    def plays(self, bytes board not None, bytes tiles not None, bint only_best, play_type):
        cdef Arena arena = Arena.__new__(Arena)
        cdef Buffer* spans = arena.buffer()
        cdef Square* squares = <Square*>arena.unset(2 * len(board), sizeof(Square))
        cdef Turn* search = <Turn*>arena.zeros(1, sizeof(Turn))
        cdef const uint8_t* cells = board
        search.rules, search.only_best = &self.rules, only_best
        search.found, search.budget = arena.buffer(), start_budget()
        fill_rack(&self.rules, &search.rack, tiles, len(tiles))
        search.subracks[0] = <Subrack*>arena.unset(1 << search.rack.size, sizeof(Subrack))
        search.floor = -FAR
        if self.leaves.table != NULL:
            search.leaves = <double*>arena.unset(1 << search.rack.size, sizeof(double))
        with nogil:
            list_subracks(search)
            if search.leaves != NULL:
                value_leaves(search, &self.leaves)
            find_spans(&self.rules, &search.rack, cells, squares, spans)
            try_spans(search, <Span*>spans.data, spans.size // sizeof(Span))
        return ranked_plays(&self.rules, &search.rack, search.found, arena, play_type)


cdef int fill_leaves(Leaves* leaves, dict values, const uint64_t* keys, Arena arena) except -1:
    cdef int tile, bits = highest_bit(len(values)) + 2
    cdef uint64_t key
    cdef bytes tiles
    leaves.table, leaves.shift = <Leave*>arena.zeros(<size_t>1 << bits, sizeof(Leave)), 64 - bits
    for tile in range(NO_LETTER + 1):
        leaves.singles[tile] = values.get(bytes([tile]), 0)
    cdef Budget budget = start_budget()
    for tiles, value in values.items():
        key = 0
        for tile in tiles:
            key += keys[tile]
        key = leave_key(key, tiles.count(NO_LETTER))
        find_leave(leaves, key)[0] = Leave(key, value)
        spend(&budget, STR_COST)
    return 0


cdef void fill_rack(const Rules* rules, Rack* rack, const uint8_t* tiles, int size) noexcept:
    cdef int index, place
    cdef uint8_t tile
    rack.size = size
    for index in range(size):
        tile, place = tiles[index], index
        while place and worth(rules, rack.tiles[place - 1]) < worth(rules, tile):
            rack.tiles[place] = rack.tiles[place - 1]
            place -= 1
        rack.tiles[place] = tile
    for place in range(size):
        rack.holders[rack.tiles[place]] |= 1U << place
        rack.playable |= playable_with(rules, rack.tiles[place])


cdef inline int worth(const Rules* rules, uint8_t tile) noexcept nogil:
    """Orders tiles by value, and those of one value by letter."""
    return rules.values[tile] * BLANK + tile


cdef inline uint64_t playable_with(const Rules* rules, uint8_t tile) noexcept nogil:
    return (1ULL << rules.letters) - 1 if tile == NO_LETTER else 1ULL << tile


cdef void list_subracks(Turn* search) noexcept nogil:
    """List each different subrack once, by adding a later tile to each of the size before."""
    cdef const Rules* rules = search.rules
    cdef const uint8_t* tiles = search.rack.tiles
    cdef Subrack* subrack = search.subracks[0]
    cdef Subrack* new = subrack + 1
    cdef int size, place, first, blanks
    cdef double meanings[MAX_RACK + 1]  # By number of blanks: how many keys they can add.
    subrack.key = subrack.playable = subrack.places = subrack.blanks = subrack.leave = 0
    subrack.values[0] = subrack.values[1] = subrack.values[2] = 0
    meanings[0] = 1
    for blanks in range(1, search.rack.size + 1):
        meanings[blanks] = meanings[blanks - 1] * (rules.letters + blanks - 1) / blanks
    for size in range(1, search.rack.size + 1):
        search.subracks[size] = new
        while subrack != search.subracks[size]:
            first = highest_bit(2 * subrack.places + 1)
            for place in range(first, search.rack.size):
                if place == first or tiles[place] != tiles[place - 1]:
                    new[0] = subrack[0]
                    new.key += rules.keys[tiles[place]]
                    new.playable |= playable_with(rules, tiles[place])
                    new.places |= 1U << place
                    new.blanks += tiles[place] == NO_LETTER
                    new.values[min(size - 1, 2)] += rules.values[tiles[place]]
                    search.lookups[size] += meanings[new.blanks]
                    new += 1
            subrack += 1
    search.subracks[search.rack.size + 1] = new


cdef void value_leaves(Turn* search, const Leaves* leaves) noexcept nogil:
    """Find what each subrack leaves, and the best leave for each number of tiles laid.

    An unlisted leave's tiles are added up in the order of `Play.leave`, which fixes the rounding.
    """
    cdef const Rack* rack = &search.rack
    cdef const uint32_t* signs = &search.rules.signs[0]
    cdef const Subrack* whole = search.subracks[rack.size]
    cdef Subrack* subrack = search.subracks[1]
    cdef const Leave* listed
    cdef int order[MAX_RACK]
    cdef int size, place, x
    cdef double value
    for x in range(whole - subrack):
        prefetch(leaves.table + (key_left(whole, subrack + x) >> leaves.shift))
    for place in range(rack.size):
        x = place
        while x and signs[rack.tiles[order[x - 1]]] > signs[rack.tiles[place]]:
            order[x] = order[x - 1]
            x -= 1
        order[x] = place
    for size in range(1, rack.size + 1):
        search.best_leaves[size] = -FAR
        while subrack != search.subracks[size + 1]:
            listed = find_leave(leaves, key_left(whole, subrack))
            value = listed.value
            if not listed.key:
                for x in range(rack.size):
                    if not subrack.places >> order[x] & 1:
                        value += leaves.singles[rack.tiles[order[x]]]
            search.leaves[subrack.places], subrack.leave = value, rounded_up(value)
            search.best_leaves[size] = max(search.best_leaves[size], subrack.leave)
            subrack += 1


cdef inline uint64_t key_left(const Subrack* whole, const Subrack* laid) noexcept nogil:
    return leave_key(whole.key - laid.key, whole.blanks - laid.blanks)


cdef inline int32_t rounded_up(double value) noexcept nogil:
    """Bounds are integers. They and the floor stop at ±FAR alike, so no play is wrongly cut."""
    return <int32_t>ceil(min(max(value, <double>-FAR), <double>FAR))


cdef int try_spans(Turn* search, Span* spans, int count) except -1 nogil:
    """Take the spans by falling bound, so that the floor rises early and rules out the rest."""
    cdef int32_t heads[QUEUES]
    cdef int index, queue
    for queue in range(QUEUES):
        heads[queue] = -1
    for index in range(count):
        spans[index].bound += search.best_leaves[spans[index].gaps]
        queue = min(max(spans[index].bound, <int64_t>0), <int64_t>(QUEUES - 1))
        spans[index].next, heads[queue] = heads[queue], index
    for queue in range(QUEUES - 1, -1, -1):
        index = heads[queue]
        while index >= 0:
            if spans[index].bound >= search.floor:
                try_span(search, &spans[index])
            elif 0 < queue < QUEUES - 1:
                return try_waiting(search)
            index = spans[index].next
    return try_waiting(search)


cdef int try_span(Turn* search, const Span* span) except -1 nogil:
    cdef const Table* table = &search.rules.tables[span.length]
    cdef const Subrack* subrack = search.subracks[span.gaps]
    cdef uint32_t whole_rack = (1U << search.rack.size) - 1
    cdef size_t index
    cdef int64_t most
    # Reading every word is less work if blanks make many keys: 2.6× for three among twelve tiles.
    if search.lookups[span.gaps] > 2 * table.count:
        for index in range(table.count):
            try_word(search, span, table.entries + index * table.stride, whole_rack)
        return 0
    spend(&search.budget, <int64_t>(4 * search.lookups[span.gaps]))
    while subrack != search.subracks[span.gaps + 1]:
        most = span.base + subrack.leave
        for index in range(3):
            most += span.weights[index] * subrack.values[index]
        if (most >= search.floor) & (subrack.playable & span.tightest != 0):
            if subrack.blanks:
                try_blanks(search, span, span.key + subrack.key, subrack.places, subrack.blanks, 0)
            elif may_hold(table, span.key + subrack.key):
                look_up(search, Lookup(span, span.key + subrack.key, subrack.places))
        subrack += 1
    return 0


cdef int try_blanks(
    Turn* search, const Span* span, uint64_t key, uint32_t places, int blanks, int lowest
) except -1 nogil:
    """Give the blanks their letters in rising order, so that each choice comes up once."""
    cdef const uint64_t* keys = search.rules.keys
    cdef Table table = search.rules.tables[span.length]
    cdef uint64_t hopeful = 0
    cdef int letter
    if blanks > 1:
        for letter in range(lowest, search.rules.letters):
            try_blanks(search, span, key + keys[letter], places, blanks - 1, letter)
        return 0
    for letter in range(lowest, search.rules.letters):
        hopeful |= <uint64_t>may_hold(&table, key + keys[letter]) << letter
    while hopeful:
        look_up(search, Lookup(span, key + keys[lowest_bit(hopeful)], places))
        hopeful &= hopeful - 1
    return 0


cdef inline int look_up(Turn* search, Lookup lookup) except -1 nogil:
    search.waiting[search.waiting_count] = lookup
    search.waiting_count += 1
    return try_waiting(search) if search.waiting_count == BATCH else 0


cdef int try_waiting(Turn* search) except -1 nogil:
    """Ask for all their buckets before reading any, so that the cache misses overlap."""
    cdef const Table* table
    cdef const uint64_t* entry
    cdef const uint64_t* end
    cdef Lookup lookup
    for lookup in search.waiting[:search.waiting_count]:
        table = &search.rules.tables[lookup.span.length]
        prefetch(bucket_start(table, lookup.key >> table.shift))
    for lookup in search.waiting[:search.waiting_count]:
        table = &search.rules.tables[lookup.span.length]
        entry = bucket_start(table, lookup.key >> table.shift)
        end = bucket_start(table, (lookup.key >> table.shift) + 1)
        while entry != end:
            if entry[0] == lookup.key:
                try_word(search, lookup.span, entry, lookup.places)
            entry += table.stride
    search.waiting_count = 0
    return 0


cdef inline int try_word(
    Turn* search, const Span* span, const uint64_t* entry, uint32_t places
) except -1 nogil:
    cdef const uint8_t* word = letters_of(entry)
    cdef uint64_t fits = 1
    cdef int x
    spend(&search.budget, 20)
    for x in range(span.length):
        fits &= span.squares[x].allowed >> word[x]
    if fits:
        search.play.span = span
        lay(search, word, 0, places, 0, span.base)
    return 0


cdef int lay(
    Turn* search, const uint8_t* word, int x, uint32_t places, uint32_t used, int64_t score
) except -1 nogil:
    """Spell the word from square x on with the tiles at `places`, in each way that blanks allow."""
    cdef const Span* span = search.play.span
    cdef const Square* square
    cdef uint32_t tile
    spend(&search.budget, 40)
    for x in range(x, span.length):
        square = span.squares + x
        if square.tile != NO_LETTER:
            search.play.word[x] = square.tile
            continue
        tile = search.rack.holders[NO_LETTER] & places & ~used
        if tile:
            search.play.word[x] = word[x] + BLANK
            lay(search, word, x + 1, places, used | tile & -tile, score)  # Its lowest bit.
        tile = search.rack.holders[word[x]] & places & ~used
        if not tile:
            return 0
        search.play.word[x] = word[x]
        used |= tile & -tile
        score += search.rules.values[word[x]] * (
            span.factor * square.letter_factor + square.cross_weight
        )
    search.play.equity = score + (search.leaves[used] if search.leaves != NULL else 0)
    search.play.score, search.play.used = score, used
    return keep(search)


cdef inline int keep(Turn* search) except -1 nogil:
    cdef Found* best = <Found*>search.found.data
    if not (search.only_best and search.found.size):
        (<Found*>append(search.found, sizeof(Found)))[0] = search.play
    elif search.play.equity >= best.equity and precedes(search.rules, &search.play, best):
        best[0] = search.play
    else:
        return 0
    if search.only_best:
        search.floor = rounded_up(search.play.equity)
    return 0


cdef inline int place_of(const Span* span) noexcept nogil:
    return (span.row * MAX_SIDE + span.col) * 2 + span.down


cdef bint precedes(const Rules* rules, const Found* one, const Found* other) noexcept nogil:
    """The higher equity is first, and then the lower row, column, direction and word."""
    cdef int x
    if one.equity != other.equity:
        return one.equity > other.equity
    if place_of(one.span) != place_of(other.span):
        return place_of(one.span) < place_of(other.span)
    for x in range(min(one.span.length, other.span.length)):
        if one.word[x] != other.word[x]:
            return rules.signs[one.word[x]] < rules.signs[other.word[x]]
    return one.span.length < other.span.length


cdef list ranked_plays(const Rules* rules, const Rack* rack, Buffer* found, Arena arena, play_type):
    cdef size_t index, count = found.size // sizeof(Found)
    cdef Pointer* order = <Pointer*>arena.unset(2 * count + 1, sizeof(Pointer))
    cdef Budget budget = start_budget()
    cdef list plays = []
    for index in range(count):
        order[index] = <Pointer>found.data + index
    if count > 1:
        with nogil:
            merge_sort(rules, order, order + count, count, &budget)
    for index in range(count):
        plays.append(new_tuple(play_type, fields_of(rules, rack, order[index])))
        spend(&budget, 10 * STR_COST)
    return plays


cdef int merge_sort(
    const Rules* rules, Pointer* plays, Pointer* spare, size_t count, Budget* budget
) except -1 nogil:
    """Unlike `qsort` and `list.sort`, this answers Ctrl-C."""
    cdef size_t half = count // 2, left = 0, right = half, index
    if count < 2:
        return 0
    merge_sort(rules, plays, spare, half, budget)
    merge_sort(rules, plays + half, spare, count - half, budget)
    for index in range(half):
        spare[index] = plays[index]
    while left < half:
        index = left + right - half
        if right < count and precedes(rules, plays[right], spare[left]):
            plays[index] = plays[right]
            right += 1
        else:
            plays[index] = spare[left]
            left += 1
        spend(budget, 20)
    return 0


cdef tuple fields_of(const Rules* rules, const Rack* rack, const Found* play):
    cdef const Span* span = play.span
    cdef uint32_t word[MAX_SIDE]
    cdef uint32_t leave[MAX_RACK]
    cdef int x, place, left = 0
    for x in range(span.length):
        word[x] = rules.signs[play.word[x]]
    for place in range(rack.size):
        if not play.used >> place & 1:
            x = left
            while x and leave[x - 1] > rules.signs[rack.tiles[place]]:
                leave[x] = leave[x - 1]
                x -= 1
            leave[x] = rules.signs[rack.tiles[place]]
            left += 1
    direction = "down" if span.down else "across"
    return to_str(word, span.length), span.row, span.col, direction, play.score, to_str(leave, left)
