"""A depth-first search that gives cells their letters, and that can stop and resume at any step."""

from libc.math cimport INFINITY

from fastcore.runtime._native.bits cimport lowest_bit
from fastcore.words._filler.cell_search.consistency cimport revise
from fastcore.words._filler.cell_search.domains cimport Crossing, Domain, Line, open_level, undo_to
from fastcore.words._filler.model.bitsets cimport column_of, is_several, list_words
from fastcore.words._filler.model.constraints cimport (
    EXHAUSTED,
    FILLED,
    GAVE_UP,
    NONE,
    SEARCHING,
    enter,
    rival,
    withdraw,
)

cdef double NOISE = 2  # Chance multiplies a letter's rating by up to 1 more than this.
cdef double LEAST_SHARE = 1.0 / 8  # Of the best rating. A narrow search passes over any below it.
cdef float LATE = 1e20  # Puts a cell that is in one slot only after all others.
cdef int MOST_PAIRS = 1024  # Of the last two slots' words, that are tried without a decision.


cdef void run(Engine* engine, int64_t work) noexcept nogil:
    cdef Domains* domains = &engine.domains
    cdef int64_t until = domains.work + work
    while engine.status == SEARCHING and domains.work < until and not domains.out_of_memory:
        if engine.conflicted:
            backtrack(engine)
        elif domains.queue_size:
            propagate(engine)
        elif domains.level < engine.depth:
            descend(engine)
        elif engine.counting and domains.unplaced <= 1:
            count_last_slot(engine)
            reject(engine)
        elif engine.counting and domains.unplaced == 2 and count_last_pair(engine):
            reject(engine)
        elif domains.unplaced == 0:
            engine.status = FILLED
        else:
            choose_cell(engine, &engine.decisions[engine.depth])
            choose_letters(engine, &engine.decisions[engine.depth])
            engine.depth += 1


cdef void reject(Engine* engine) noexcept nogil:
    """Fail, and blame every decision."""
    engine.conflicted, engine.domains.conflict = True, ~0ULL


cdef inline uint64_t bit_of(int decision) noexcept nogil:
    """Deep decisions share their bits with shallow ones, which only blames more."""
    return 1ULL << decision % 64


cdef inline void fail(Engine* engine, int slot) noexcept nogil:
    engine.conflicted, engine.depth = True, engine.domains.level
    engine.dead_ends[slot] += 1


cdef inline void propagate(Engine* engine) noexcept nogil:
    """Revise the queued slot with the fewest words, which is the cheapest and likeliest to fail."""
    cdef Domains* domains = &engine.domains
    cdef uint64_t i, least = ~0ULL
    for i in range(<uint64_t>domains.queue_size):
        # The place in the queue rides in the low half, so that one `min` finds both.
        least = min(least, <uint64_t>domains.of[domains.queue[i]].size << 32 | i)
    cdef int slot = domains.queue[<uint32_t>least]
    domains.work += domains.queue_size
    domains.queue_size -= 1
    domains.queue[<uint32_t>least] = domains.queue[domains.queue_size]
    domains.queued[slot] = False
    if not revise(domains, slot, NONE, 0, 0):
        fail(engine, slot)


cdef inline void descend(Engine* engine) noexcept nogil:
    """Apply the next decision."""
    cdef Domains* domains = &engine.domains
    cdef const Decision* decision = &engine.decisions[domains.level]
    cdef uint32_t letter = 1U << decision.letters[decision.trying]
    cdef uint64_t blame = bit_of(domains.level)
    engine.nodes += 1
    if open_level(domains) and not revise(domains, decision.slot, decision.position, letter, blame):
        fail(engine, decision.slot)


cdef inline void backtrack(Engine* engine) noexcept nogil:
    """Jump back to the last decision to blame, and take its next letter if it has one."""
    cdef Domains* domains = &engine.domains
    cdef Decision* decision
    while engine.depth and not domains.conflict & bit_of(engine.depth - 1):
        engine.depth -= 1
    cdef int last = engine.depth - 1
    decision = engine.decisions + max(last, 0)
    domains.work += 10
    if last < 0 or (last < engine.shared and decision.trying + 1 == decision.count):
        engine.status, engine.closed = GAVE_UP if engine.passed_over else EXHAUSTED, engine.depth
        return
    decision.blame |= domains.conflict
    if decision.trying + 1 == decision.count:
        # From the 64th on, a decision's bit may stand for an earlier one too.
        domains.conflict = decision.blame & ~bit_of(last) if last < 64 else decision.blame
        engine.depth = last
    elif engine.backtracks >= engine.cutoff:
        engine.status = GAVE_UP
    else:
        decision.trying += 1
        engine.backtracks += 1
        engine.conflicted = False
        undo_to(domains, last)


cdef void count_last_slot(Engine* engine) noexcept nogil:
    """With all other slots placed, each word that the rules allow in the last makes one fill."""
    cdef Domains* domains = &engine.domains
    cdef int i, slot = 0
    if domains.unplaced == 0:
        engine.count += 1
        return
    while domains.of[slot].word != NONE:
        slot += 1
    cdef const uint32_t* words = words_of(engine, slot)
    for i in range(domains.of[slot].size):
        engine.count += rival(domains.placed, slot, words[i]) == NONE
    domains.work += 4 * domains.of[slot].size


cdef bint count_last_pair(Engine* engine) noexcept nogil:
    """Count the fills of the last two slots by trying each pair of words, if there are few.

    Grids with many fills are counted 1.2 to 1.4 times as fast for this.
    """
    cdef Domains* domains = &engine.domains
    cdef int i, j, first = 0, second = domains.count - 1
    while domains.of[first].word != NONE:
        first += 1
    while domains.of[second].word != NONE:
        second -= 1
    cdef const Domain* one = &domains.of[first]
    cdef const Domain* other = &domains.of[second]
    cdef const Line* line = &domains.lines[first]
    cdef const uint8_t* ours = NULL
    cdef const uint8_t* theirs = NULL
    if one.bits != NULL or other.bits != NULL or <int64_t>one.size * other.size > MOST_PAIRS:
        return False
    for i in range(line.words.length):
        if line.crossings[i].slot == second and is_several(one.letters[i]):
            if ours != NULL:  # They share several digits.
                return False
            ours = column_of(line.words, i)
            theirs = column_of(domains.lines[second].words, line.crossings[i].position)
    for i in range(one.size):
        if rival(domains.placed, first, one.words[i]) == NONE:
            enter(domains.placed, first, one.words[i])
            for j in range(other.size):
                if ours == NULL or ours[one.words[i]] == theirs[other.words[j]]:
                    engine.count += rival(domains.placed, second, other.words[j]) == NONE
            withdraw(domains.placed, first)
    domains.work += one.size * (20 + 2 * other.size)
    return True


cdef void choose_cell(Engine* engine, Decision* decision) noexcept nogil:
    """The cell whose two slots have the fewest words, for their open cells and past dead ends.

    Few words make a narrow branch, and many open cells carry its effect far. A cell that is in
    one slot only has no effect on others, and waits until the end.
    """
    cdef Domains* domains = &engine.domains
    cdef const Line* line
    cdef const Domain* one
    cdef const Domain* other
    cdef int slot, position, crossing
    cdef float reach, trouble, ease, least = INFINITY
    # In a whole search, this keeps the first few dead ends from holding it in their corner.
    cdef float damping = 2 + (engine.nodes // 100 if engine.width == LETTERS else 0)
    for slot in range(domains.count):
        one, line = &domains.of[slot], &domains.lines[slot]
        if one.size == 1:
            continue
        for position in range(line.words.length):
            crossing = line.crossings[position].slot
            if crossing < slot or not is_several(one.letters[position]):
                continue
            other = &domains.of[crossing]
            reach = one.open + other.open - 1
            trouble = engine.dead_ends[slot] + engine.dead_ends[crossing] + damping
            ease = (<float>one.size + other.size) * (engine.jitter[slot] + engine.jitter[crossing])
            ease = ease * LATE if crossing == slot else ease / (reach * reach * reach * trouble)
            if ease < least:
                least, decision.slot, decision.position = ease, slot, position
        domains.work += 2 * line.words.length
    domains.work += domains.count

    # The slot with fewer words is the cheaper to revise first.
    cdef const Crossing* chosen = &domains.lines[decision.slot].crossings[decision.position]
    if domains.of[chosen.slot].size < domains.of[decision.slot].size:
        decision.slot, decision.position = chosen.slot, chosen.position


cdef void choose_letters(Engine* engine, Decision* decision) noexcept nogil:
    """List the cell's letters: the most promising first, unless the search only counts."""
    cdef const Domain* domain = &engine.domains.of[decision.slot]
    cdef uint32_t letters = domain.letters[decision.position]
    decision.trying = decision.count = 0
    while letters:
        decision.letters[decision.count] = lowest_bit(letters)
        decision.count += 1
        letters &= letters - 1
    decision.blame = domain.blame  # It explains why there are no other letters.
    if not engine.counting:
        rank_letters(engine, decision)


cdef void rank_letters(Engine* engine, Decision* decision) noexcept nogil:
    """Sort the letters by the weight of their words in both slots, give or take some noise."""
    cdef const Line* line = &engine.domains.lines[decision.slot]
    cdef const Crossing* crossing = &line.crossings[decision.position]
    cdef uint8_t* letters = decision.letters
    cdef double[LETTERS] along, across, ratings
    cdef double rating
    cdef int i, place, letter, guided = NONE
    weigh_letters(engine, decision.slot, decision.position, along)
    weigh_letters(engine, crossing.slot, crossing.position, across)
    if engine.guide != NULL:
        guided = column_of(line.words, decision.position)[engine.guide[decision.slot]]
    for i in range(decision.count):  # An insertion sort.
        letter, place = letters[i], i
        rating = along[letter] * across[letter] * (1 + NOISE * chance(engine))
        if letter == guided:
            rating = INFINITY
        while place and ratings[place - 1] < rating:
            ratings[place], letters[place] = ratings[place - 1], letters[place - 1]
            place -= 1
        ratings[place], letters[place] = rating, letter
    if engine.width < LETTERS:
        place = min(decision.count, engine.width)
        while ratings[place - 1] < LEAST_SHARE * ratings[0]:
            place -= 1
        engine.passed_over |= place < decision.count
        decision.count = place


cdef void weigh_letters(Engine* engine, int slot, int position, double* sums) noexcept nogil:
    """For each letter, the weight of the slot's words that have it at a position.

    A word weighs more for its score, and for giving its other crossings letters that suit them.
    """
    cdef const Line* line = &engine.domains.lines[slot]
    cdef const Domain* domain = &engine.domains.of[slot]
    cdef const uint32_t* words = words_of(engine, slot)
    cdef double* weights = engine.weights
    cdef const Crossing* crossing
    cdef const uint8_t* column
    cdef const double* ease
    cdef int i, other, size = min(domain.size, SAMPLE)
    for i in range(size):
        weights[i] = engine.preference[line.words.grades[words[i]]]
    for other in range(line.words.length):
        crossing = &line.crossings[other]
        if other != position and crossing.slot != slot and is_several(domain.letters[other]):
            column = column_of(line.words, other)
            ease = engine.domains.lines[crossing.slot].words.ease + crossing.position * LETTERS
            for i in range(size):
                weights[i] *= ease[column[words[i]]]
    column = column_of(line.words, position)
    for i in range(LETTERS):
        sums[i] = 0
    for i in range(size):
        sums[column[words[i]]] += weights[i]
    engine.domains.work += 40 + size * (domain.open + 1) // 2


cdef const uint32_t* words_of(Engine* engine, int slot) noexcept nogil:
    """A slot's words as a list, which lasts until the next call."""
    cdef const Domain* domain = &engine.domains.of[slot]
    if domain.bits == NULL:
        return domain.words
    list_words(engine.domains.lines[slot].words, domain.bits, engine.listed)
    engine.domains.work += domain.size
    return engine.listed
