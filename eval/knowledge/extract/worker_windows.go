package extract

// giveUpAccess does nothing, since Windows has no such limits. The parsers are still handed nothing but the file's bytes.
func giveUpAccess() error { return nil }
