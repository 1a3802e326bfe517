import "lunette";
