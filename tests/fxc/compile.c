// Compiles HLSL files as wgpu does with FXC, and prints the time that each takes. scripts/fxc builds and runs it.
// A file is named SHADER.STAGE.ENTRY_POINT.hlsl.

#define COBJMACROS
#include <d3dcompiler.h>
#include <stdio.h>
#include <string.h>

static char text[1 << 22];

int main(int count, char **paths) {
    // Under its own name, Wine would load its stand-in.
    HMODULE library = LoadLibraryA("fxc.dll");
    if (!library) {
        puts("can't load fxc.dll");
        return 2;
    }
    pD3DCompile compile = (pD3DCompile)(void *)GetProcAddress(library, "D3DCompile");
    int failures = 0;
    for (int index = 1; index < count; index++) {
        char stage[16], entry_point[128];
        FILE *file = fopen(paths[index], "rb");
        if (!file || sscanf(paths[index], "%*[^.].%15[^.].%127[^.]", stage, entry_point) != 2) {
            printf("can't read %s\n", paths[index]);
            return 2;
        }
        size_t length = fread(text, 1, sizeof text, file);
        fclose(file);
        const char *profile = stage[0] == 'V' ? "vs_5_1" : stage[0] == 'F' ? "ps_5_1" : "cs_5_1";
        ID3DBlob *code = NULL, *messages = NULL;
        ULONGLONG started = GetTickCount64();
        HRESULT result = compile(text, length, paths[index], NULL, NULL, entry_point, profile,
                                 D3DCOMPILE_ENABLE_STRICTNESS, 0, &code, &messages);
        printf("%6.2f s  %s%s\n", (GetTickCount64() - started) / 1000.0, paths[index], FAILED(result) ? " FAILED" : "");
        if (FAILED(result)) {
            failures++;
            fputs(messages ? (char *)ID3D10Blob_GetBufferPointer(messages) : "", stderr);
        }
        fflush(stdout);
    }
    return failures > 0;
}
