//go:build linux

package main

import (
	"math/rand/v2"
	"strings"
	"unicode/utf8"
)

var (
	englishWords = strings.Fields(`the a of to and is in your we will it for refund order card payment days within
		account delivery parcel return label store credit invoice address support team receipt warranty exchange bank
		please note usually after before once confirm contact original method working shipping damaged missing policy`)
	chineseWords = strings.Fields(`退款 订单 银行卡 付款 工作日 之内 账户 配送 包裹 退货 标签 门店 余额 发票 地址 客服 收据 保修
		换货 请 注意 通常 之后 确认 联系 原路 返回 损坏 丢失 政策 的 了 我们 您 会 在 ， 。`)
)

// prose returns so many characters of words, the same for the same seed.
func prose(seed uint64, length int, chinese bool) string {
	words, space := englishWords, " "
	if chinese {
		words, space = chineseWords, ""
	}
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for length > 0 {
		word := words[random.IntN(len(words))] + space
		text.WriteString(word)
		length -= utf8.RuneCountInString(word)
	}
	return text.String()
}

// answer is in Chinese on one row in five, and 20,000 characters long on one in 500.
func answer(seed uint64, row int) string {
	length := answerLength
	if row%500 == 7 {
		length = 20_000
	}
	return prose(seed, length, inChinese(row))
}

func inChinese(row int) bool { return (row+row/500)%5 == 0 }
