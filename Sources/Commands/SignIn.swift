import Arguments
import MQTT

extension Option {
    static let signIn = [
        Option("user", value: "NAME", "Your name on the broker"),
        Option("password-file", value: "FILE", "Holds your password for the broker"),
        Option("ca-file", value: "FILE", "Trust this authority for the broker, instead of the system's"),
    ]
}

extension Arguments {
    @Sendable func signIn(to broker: Broker) throws -> Broker {
        try broker.signingIn(as: self["user"], passwordFile: self["password-file"], authorityFile: self["ca-file"])
    }
}
