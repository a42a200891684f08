package execute

import (
	"litscope/corpus"
	"litscope/corpus/litconfig"
	"litscope/store/results"
)

// Configure returns the configuration of a test that has no lit configuration, and no features but those given.
func Configure(s *results.Setup, settings corpus.TestSettings) *Config {
	settings.Lit = &litconfig.Config{}
	configurer := Configurer{corpus: &corpus.Corpus{}, setup: s, host: &litconfig.Host{Inherited: inheritedEnvironment()}}
	return configurer.configure(&settings)
}
