import Identity
import Testing

@Suite struct MeetingTests {
    private func meeting(_ name: String) -> Meeting { Meeting(showing: Invitation(of: NodeKey(), name: name)) }

    private func join(_ dialler: inout Meeting, to answerer: inout Meeting) -> [Meeting.Outcome] {
        guard let card = dialler.card(answering: answerer.answer()?.value ?? []), answerer.accept(card: card),
            let (value, outcome) = answerer.answer()
        else { return [] }
        return [dialler.outcome(from: value), outcome].compactMap(\.self)
    }

    @Test func bothSeeOneCodeEvenIfTheLinkIsLostAndMadeAgain() {
        var (dialler, answerer) = (meeting("a"), meeting("b"))
        let outcomes = join(&dialler, to: &answerer)
        #expect(outcomes.map(\.invitation.name) == ["b", "a"])
        #expect(outcomes[0].code == outcomes[1].code && outcomes[0].code.count == 6)
        #expect(join(&dialler, to: &answerer) == outcomes)
    }

    @Test func eachSideDealsWithOnePartyOnly() {
        var (dialler, answerer, third) = (meeting("a"), meeting("b"), meeting("c"))
        _ = join(&dialler, to: &answerer)
        #expect(join(&third, to: &answerer) == [])
        #expect(join(&dialler, to: &third) == [])
        #expect(join(&third, to: &dialler) == [])
        #expect(join(&answerer, to: &third) == [])
    }

    @Test func anAnswererCannotChangeItsCardAfterSeeingOurs() {
        var (dialler, first, second) = (meeting("a"), meeting("b"), meeting("c"))
        let card = dialler.card(answering: first.answer()!.value)!
        _ = (first.accept(card: card), second.accept(card: card))
        #expect(
            dialler.outcome(from: Array(first.answer()!.value.prefix(32)) + second.answer()!.value.dropFirst(32)) == nil
        )
    }
}
