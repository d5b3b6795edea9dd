"""One step of propagation: a slot reads its crossings' messages and sends new ones.

A message gives each letter of a cell a weight: the sum, over the slot's words with that letter,
of what the slot's other crossings think of the word. That is belief propagation, and it estimates
which letters leave the most fills. A weight is 0 only where no word is left, so the same step is
also arc consistency. The weights only guide the search; its proofs rest on the zeros alone.
"""

# fastcore: hot loops

from libc.math cimport fabs
from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memset

from fastcore.words._filler.model.constraints cimport BARRED, NONE, Cell, Table, rival
from fastcore.words._filler.word_search.domains cimport (
    Domain,
    edit,
    enqueue,
    merge,
    own_messages,
    place,
    row_of,
    writable_words,
)

from fastcore.words._filler.model.constraints import LEAST_WEIGHT


cdef enum:
    FEW_WORDS = 32  # Words that break a rule are dropped from domains no larger than this.
    MAX_VISITS = 2  # Revisions of a slot in one round, when no letter has been ruled out.

cdef double FLOOR = LEAST_WEIGHT
cdef double LEAST_DRIFT = 0.3  # Less news than this is never worth a revision.


cdef struct Weights:
    double total, largest


cdef bint revise(State* state, int index) noexcept nogil:
    """Bring a slot up to date. False means that it has no word left, or that memory ran out."""
    cdef Slot* slot = &state.slots[index]
    cdef Domain* domain = edit(state, index)
    cdef Crossings crossings
    cdef Weights weights = Weights(0, 0)
    cdef double share = 1
    cdef int i
    if not (own_messages(state, slot) and keep_settled_letters(state, slot)):
        return False
    if domain.size <= FEW_WORDS and not drop_clashes(state, slot):
        return False

    find_crossings(state, slot, &crossings)
    cdef bint sampled = domain.size > state.sample
    if sampled:
        weigh(state, slot, &crossings, domain.words, state.sample, NULL, &weights)
        sampled = weights.total > 0
    if sampled:
        share = <double>state.sample / domain.size
    elif not weigh_all(state, slot, &crossings, &weights):
        return False

    domain.choices = weights.total / weights.largest / share
    domain.drift, domain.lost_letters = 0, False
    for i in range(crossings.count):
        send(state, slot, crossings.positions[i], state.sums + i * state.letters, sampled)
    if domain.size == 1:
        place(state, index)
    return True


cdef bint keep_settled_letters(State* state, Slot* slot) noexcept nogil:
    """Keep the words that agree with each letter newly given, or settled by a crossing."""
    cdef Domain* domain = &slot.domain
    cdef const Table* table = slot.table
    cdef const Cell* cell
    cdef const uint32_t* start
    cdef bint whole = domain.size == table.count
    cdef int position, letter, i, count = 0, indexed = NONE
    cdef int[MAX_LENGTH] positions
    for position in range(slot.length):
        cell = &slot.cells[position]
        letter = cell.given
        if cell.crossing != NONE:
            letter = state.slots[cell.crossing].domain.settled[cell.position]
        if letter == NONE or domain.settled[position] != NONE:
            continue
        domain.settled[position] = letter
        positions[count] = position
        count += 1
        # A slot that still has every word borrows the shortest of the table's ready-made lists.
        start = table.starts + position * (state.letters + 2) + letter
        if whole and not domain.owns_words and <int>(start[1] - start[0]) < domain.size:
            domain.words = <uint32_t*>table.postings + <size_t>position * table.count + start[0]
            domain.size, indexed = start[1] - start[0], position
    for i in range(count):
        if positions[i] != indexed and not keep_letter(state, slot, positions[i]):
            return False
    return True


cdef bint keep_letter(State* state, Slot* slot, int position) noexcept nogil:
    cdef const uint32_t* old = writable_words(state, &slot.domain)
    if old == NULL:
        return False
    cdef uint32_t* kept = slot.domain.words
    cdef const uint16_t* column = slot.table.rows + position
    cdef int32_t letter = slot.domain.settled[position]
    cdef size_t i, word, size = 0, stride = slot.length + 1
    for i in range(<size_t>slot.domain.size):
        word = old[i]
        kept[size] = word
        size += column[word * stride] == letter
    state.work += slot.domain.size
    slot.domain.size = size
    return True


cdef bint drop_clashes(State* state, Slot* slot) noexcept nogil:
    cdef const uint32_t* old = writable_words(state, &slot.domain)
    if old == NULL:
        return False
    cdef int i, holder, size = 0
    for i in range(slot.domain.size):
        holder = rival(state.placed, slot - state.slots, old[i])
        if holder == NONE:
            slot.domain.words[size] = old[i]
            size += 1
        elif holder != BARRED:
            merge(&slot.domain.blame, &state.slots[holder].domain.blame)
    slot.domain.size = size
    return True


cdef void find_crossings(const State* state, const Slot* slot, Crossings* found) noexcept nogil:
    cdef const Cell* cell
    cdef int position
    found.count = 0
    for position in range(slot.length):
        cell = &slot.cells[position]
        if cell.crossing != NONE and slot.domain.settled[position] == NONE:
            found.positions[found.count] = position
            found.incoming[found.count] = (
                state.slots[cell.crossing].domain.messages + cell.position * state.letters
            )
            found.count += 1


cdef bint weigh_all(
    State* state, Slot* slot, const Crossings* crossings, Weights* weights
) noexcept nogil:
    """Weigh every word, and drop those that a crossing rules out. False if none is left."""
    cdef Domain* domain = &slot.domain
    cdef int before = domain.size
    cdef const uint32_t* old = writable_words(state, domain)
    if old == NULL:
        return False
    domain.size = weigh(state, slot, crossings, old, before, domain.words, weights)
    if domain.size == 1 and before > FEW_WORDS:
        drop_clashes(state, slot)
    return domain.size > 0


cdef inline int weigh(
    State* state,
    const Slot* slot,
    const Crossings* crossings,
    const uint32_t* words,
    int count,
    uint32_t* survivors,
    Weights* weights,
) noexcept nogil:
    """Sum the words' weights by crossing and letter. Lists and counts the words that have any."""
    cdef double* sums = state.sums
    cdef size_t letters = state.letters
    cdef const uint16_t* row
    cdef double weight, total = 0, largest = 0
    cdef int i, j, alive = 0
    memset(sums, 0, crossings.count * letters * sizeof(double))
    for i in range(count):
        row = row_of(slot, words[i])
        weight = weight_of(state, crossings, row, slot.length)
        for j in range(crossings.count):
            sums[j * letters + row[crossings.positions[j]]] += weight
        total += weight
        largest = max(largest, weight)
        if survivors != NULL:
            survivors[alive] = words[i]
            alive += weight > 0
    state.work += (count + 2 * letters) * (crossings.count + 1)
    weights[0] = Weights(total, largest)
    return alive


cdef void send(State* state, Slot* slot, int position, double* sums, bint sampled) noexcept nogil:
    """Turn one position's sums into its message, and tell the crossing slot what changed."""
    cdef const Cell* cell = &slot.cells[position]
    cdef float* message = slot.domain.messages + position * state.letters
    cdef const float* incoming = (
        state.slots[cell.crossing].domain.messages + cell.position * state.letters
    )
    cdef double total = 0, belief_before = 0, belief_after = 0, drift = 0
    cdef int letter, possible = 0, possible_before = 0, last = NONE
    # A sample proves nothing, so the letters that it missed keep some of their weight.
    cdef double kept = 8.0 / (state.sample + 16) if sampled else 0

    # Dividing by the incoming weight leaves out what the crossing slot itself said.
    for letter in range(state.letters):
        belief_before += message[letter] * incoming[letter]
        belief_after += sums[letter]
        sums[letter] /= max(incoming[letter], <float>1e-9)
        total += sums[letter]
    cdef double scale = 1 / total, weight
    belief_before, belief_after = 1 / belief_before, 1 / belief_after
    for letter in range(state.letters):
        drift += incoming[letter] * fabs(
            message[letter] * belief_before - sums[letter] * belief_after
        )
        possible_before += message[letter] * incoming[letter] > 0
        weight = sums[letter] * scale + kept * message[letter]
        if sums[letter] > 0 or kept * message[letter] * incoming[letter] > 0:
            message[letter] = weight + FLOOR
            possible += 1
            last = letter
        else:
            message[letter] = 0
    if possible == 1 and not sampled:
        slot.domain.settled[position] = last
    notify(state, slot, position, drift, possible < possible_before)


cdef void notify(
    State* state, const Slot* sender, int position, double drift, bint lost_letters
) noexcept nogil:
    """Queue the crossing slot if it must follow, or if the news is worth the cost of its words."""
    cdef int index = sender.cells[position].crossing
    cdef Slot* slot = &state.slots[index]
    cdef Domain* domain = edit(state, index)
    cdef bint settled = sender.domain.settled[position] != NONE
    domain.drift += drift
    if lost_letters or settled:
        domain.lost_letters = True
        merge(&domain.blame, &sender.domain.blame)
    if slot.round != state.round:
        slot.round, slot.visits = state.round, 0
    if settled or (lost_letters and domain.size * 100 <= state.eagerness):
        enqueue(state, index)
    elif domain.drift > LEAST_DRIFT and (lost_letters or slot.visits < MAX_VISITS):
        if domain.drift * domain.drift * state.eagerness > domain.size:
            enqueue(state, index)
