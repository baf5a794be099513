import Presence
import Testing

@Suite struct SwitchesTests {
    var switches = Switches(choices: .init(), defaults: .init())

    @Test func aFreshInstallIsOff() {
        #expect(switches.visibility == .none)
        #expect(!switches.isDetecting)
    }

    @Test mutating func aTimedVisibilityFallsBack() {
        switches.choose(.friends)
        switches.choose(.everyone, until: 10)
        switches.expire(at: 9)
        #expect(switches.visibility == .everyone)
        switches.expire(at: 10)
        #expect(switches.visibility == .friends)
        #expect(switches.lastVisible == .friends)
    }

    @Test mutating func theMostPrivateHoldWinsAndTheUsersWordEndsThemAll() {
        switches.hold(.everyone, for: "a")
        switches.hold(.friends, for: "b")
        #expect(switches.visibility == .friends)
        switches.choose(.none)
        #expect(switches.visibility == .none)
    }

    @Test mutating func aPauseSilencesEverythingUntilItEnds() {
        switches.choose(.everyone)
        switches.setDetecting(true)
        switches.pause(until: 5)
        switches.hold(.everyone, for: "a")
        #expect(switches.visibility == .none && !switches.isDetecting)
        switches.expire(at: 5)
        #expect(switches.visibility == .everyone && switches.isDetecting)
    }

    @Test func aLoweredCapOverridesAnEarlierChoice() {
        var (choices, defaults) = (Switches.Choices(), Switches.Defaults())
        (choices.visibility, defaults.maxVisibility) = (.everyone, .none)
        #expect(Switches(choices: choices, defaults: defaults).visibility == .none)
    }
}
