/// Of the programs and of this library. debian/changelog has the same.
public let nighVersion = "0.1.0"
