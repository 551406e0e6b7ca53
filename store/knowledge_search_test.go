package store

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestSearchInManyScripts(t *testing.T) {
	languages := []struct{ query, answer, other string }{
		{"how are parcels shipped", "We ship each parcel by rail.", "Our office opens at nine."},
		{"怎么退款", "退款会在三天内到账。", "我们的办公室九点开门。"},
		{"猫", "店里不可以带猫进来。", "店里可以喝水。"},
		{"パスワードを忘れた", "パスワードは設定画面で変更できます。", "営業時間は九時からです。"},
		{"환불은 언제", "환불을 받으려면 영수증이 필요합니다.", "사무실은 아홉 시에 엽니다."},
		{"ขอคืนเงินได้ไหม", "เราคืนเงินภายในสามวัน", "สำนักงานเปิดเก้าโมงเช้า"},
		{"شَحن مجاني", "الشحن المجاني متاح للطلبات الكبيرة.", "يفتح المكتب في التاسعة."},
		{"ДОСТАВКА", "Стоимость доставки зависит от веса.", "Офис открыт с девяти."},
		{"किताबें", "किताब तीन दिन में पहुँचती है।", "दफ़्तर नौ बजे खुलता है।"},
		{"creme brulee", "La crème brûlée coûte six euros.", "Le bureau ouvre à neuf heures."},
		{"hoan tien", "Chúng tôi hoàn tiền trong ba ngày.", "Văn phòng mở lúc chín giờ."},
		{"ΕΠΙΣΤΡΟΦΕΣ", "Η επιστροφή είναι δωρεάν.", "Το γραφείο ανοίγει στις εννέα."},
	}
	s := newShelf(t)
	for i, l := range languages {
		s.write(0, fmt.Sprint(i, "a"), l.other)
		s.write(0, fmt.Sprint(i, "b"), l.answer)
	}
	index := s.pin()
	for _, l := range languages {
		if got := s.search(index, l.query, 1); !slices.Equal(got, []string{l.answer}) {
			t.Errorf("%s: got %q", l.query, got)
		}
	}
}

func TestSearchInSmallAndLargeIndexes(t *testing.T) {
	for _, size := range []int{30, candidateBudget * 3 / 2} {
		var text strings.Builder
		for i := range size {
			fmt.Fprintf(&text, "The shop has %s %s.\n\n",
				[]string{"red", "green", "blue"}[i%3], []string{"tea", "soap", "ink", "jam", "oil"}[i%5])
		}
		s := newShelf(t)
		s.write(0, "a", text.String()+"The shop won't sell red saffron.\n\nThe shop won't sell blue saffron.")
		index := s.pin()
		for query, want := range map[string][]int{
			"is the saffron in the shop blue or soap": {size + 1, size},
			"green tea":                            {10, 25},
			"shop has":                             {0, 1},
			`won't "sell* AND NOT terms:( NEAR ^-`: {size, size + 1},
			"unheard":                              nil,
			" ?! ":                                 nil,
			"":                                     nil,
		} {
			if got, err := index.Search(t.Context(), query, 2); err != nil || !slices.Equal(got, want) {
				t.Errorf("%q among %d: got %v, %v, want %v", query, size, got, err, want)
			}
		}
	}
}
