// Go's runtime takes its random bytes from ProcessPrng in bcryptprimitives.dll, which
// Wine 8 lacks. This stand-in gets them from RtlGenRandom.
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
	while (size > 0) {
		ULONG part = size < MAXDWORD ? (ULONG)size : MAXDWORD;
		if (!RtlGenRandom(data, part)) {
			return FALSE;
		}
		data += part;
		size -= part;
	}
	return TRUE;
}
