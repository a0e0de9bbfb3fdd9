package shop

import "testing"

func TestMember(t *testing.T) {
	if Discount(true, 101) != 10 || Discount(true, 100) != 0 {
		t.Error("wrong discount")
	}
}

func TestGuest(t *testing.T) {
	if Discount(false, 200) != 0 {
		t.Error("a guest got a discount")
	}
}
