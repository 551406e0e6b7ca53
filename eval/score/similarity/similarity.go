// Package similarity measures how alike an output and a reference are, from 0 to 1. Identical texts score 1.
// Every measure heeds case and Unicode form: the caller normalises first.
package similarity

import (
	"context"
	"math"
)

// Edit is one minus the Levenshtein distance in characters, as a share of the longer text.
// It is slow on long texts, so it stops with the context's error.
func Edit(ctx context.Context, output, reference string) (float64, error) {
	if output == reference {
		return 1, nil
	}
	p := number([]rune(output), []rune(reference))
	return 1 - float64(p.editDistance(ctx))/float64(max(len(p.output), len(p.reference))), ctx.Err()
}

// TokenF1 is the F1 of the words that the texts share, in any order.
func TokenF1(output, reference string) float64 {
	if output == reference {
		return 1
	}
	p := number(words(output), words(reference))
	return p.f1(p.shared())
}

// RougeL is the F1 of the longest sequence of words that the texts share, as rouge-score's rougeL without stemming.
// It is slow on long texts, so it stops with the context's error.
func RougeL(ctx context.Context, output, reference string) (float64, error) {
	if output == reference {
		return 1, nil
	}
	p := number(words(output), words(reference))
	return p.f1(p.longestCommon(ctx)), ctx.Err()
}

func (p pair) f1(shared int) float64 {
	if shared == 0 {
		return 0
	}
	return 2 * float64(shared) / float64(len(p.output)+len(p.reference))
}

// BLEU is sacrebleu's sentence_bleu over 100: 13a tokens, exponential smoothing, and only the orders that fit the output.
func BLEU(output, reference string) float64 {
	if output == reference {
		return 1
	}
	p := number(bleuTokens(output), bleuTokens(reference))
	var logs, orders float64
	smoothing := 1.0
	for grams := range p.grams(4) {
		if len(grams.output) == 0 {
			break
		}
		shared := float64(grams.shared())
		if shared == 0 && orders == 0 {
			break
		}
		if shared == 0 {
			smoothing /= 2
			shared = smoothing
		}
		logs, orders = logs+math.Log(shared/float64(len(grams.output))), orders+1
	}
	if orders == 0 {
		return 0
	}
	brevity := min(0, 1-float64(len(p.reference))/float64(len(p.output)))
	return math.Exp(brevity + logs/orders)
}

// ChrF is sacrebleu's sentence_chrf over 100: runs of up to six characters, space left out, with beta 2.
func ChrF(output, reference string) float64 {
	if output == reference {
		return 1
	}
	var precision, recall, orders float64
	for grams := range number(characters(output), characters(reference)).grams(6) {
		if len(grams.output) == 0 || len(grams.reference) == 0 {
			break
		}
		shared := float64(grams.shared())
		precision += shared / float64(len(grams.output))
		recall += shared / float64(len(grams.reference))
		orders++
	}
	if precision == 0 {
		return 0
	}
	const betaSquared = 4
	return min(1, (1+betaSquared)*precision*recall/(betaSquared*precision+recall)/orders)
}
