/* For 32-bit ARM, and never run: Thumb and ARM functions, with constants among the instructions. */
int counter;

__attribute__((noipa, target("thumb"))) int heavy(int x)
{
	__asm__ volatile("ldr %0, =0x12345678; b 1f; .ltorg; .byte 1, 2; 1:" : "+l"(counter));
	return x > 7 ? x * x : counter; /* the hot line */
}

__attribute__((noipa, target("arm"))) int light(int x)
{
	return x * counter + 0x7654321; /* the cool line */
}

__attribute__((noipa, target("thumb"))) static int burn(int x)
{
	return light(heavy(x)) + 1;
}

int main(int argc, char **argv)
{
	return burn(argc) + !argv;
}
