// Gives murmur.exe the console event with this number, as Windows does: in a new thread that starts at `CtrlRoutine`.
//
// A Unix signal won't do. Wine starts that thread inside its signal handler, which may crash the process.

#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include <tlhelp32.h>

int main(int count, char **arguments) {
    // A system library has the same address in every process.
    void *routine = GetProcAddress(GetModuleHandleA("kernel32"), "CtrlRoutine");
    HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32 entry = {.dwSize = sizeof entry};
    for (BOOL has_more = count == 2 && Process32First(all, &entry); has_more; has_more = Process32Next(all, &entry)) {
        if (strcmp(entry.szExeFile, "murmur.exe") == 0) {
            HANDLE process = OpenProcess(PROCESS_ALL_ACCESS, FALSE, entry.th32ProcessID);
            return !CreateRemoteThread(process, NULL, 0, routine, (void *)atoll(arguments[1]), 0, NULL);
        }
    }
    return 1;
}
