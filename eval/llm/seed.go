package llm

import (
	"strconv"

	"assay/eval"
)

// seedKeys are the parameters that fix a server's random choices. The second is Mistral's.
var seedKeys = []string{"seed", "random_seed"}

// ShiftedSeeds returns each fixed seed among params, raised by offset. A negative seed asks for a random one, and is
// left out.
func ShiftedSeeds(params eval.Params, offset int) eval.Params {
	shifted := eval.Params{}
	for _, key := range seedKeys {
		// A task file gives an integer and JSON a float, which are written alike.
		if seed, err := strconv.ParseUint(eval.JSONText(params[key]), 10, 64); err == nil {
			shifted[key] = seed + uint64(offset)
		}
	}
	return shifted
}
