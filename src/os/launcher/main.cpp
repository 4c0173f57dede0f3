// bin/pinhole of the portable archive. The archive's lib/pinhole holds the ordinary program with
// every library that it loads, the C library included, and those work only under the dynamic loader
// that belongs to them. A program can name its loader only by an absolute path, so this one maps
// the loader and jumps to it, as the kernel would. Running it with execve would slow every start,
// and fails under qemu-user. No C library is linked, since starting one takes as long.

#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include <array>
#include <climits>
#include <cstdint>
#include <initializer_list>

namespace {

using Word = std::intptr_t;

#if defined(__x86_64__)

asm(".text; .globl _start; _start: mov %rsp, %rdi; call launch");

Word system_call(Word number, const std::array<Word, 6>& arguments) {
  register Word r10 asm("r10") = arguments[3];
  register Word r8 asm("r8") = arguments[4];
  register Word r9 asm("r9") = arguments[5];
  asm volatile("syscall"
               : "+a"(number)
               : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(r10), "r"(r8), "r"(r9)
               : "rcx", "r11", "memory");
  return number;
}

void jump(Word entry, const Word* stack) {
  asm volatile("mov %1, %%rsp; jmp *%0" : : "r"(entry), "r"(stack) : "memory");
}

#elif defined(__aarch64__)

asm(".text; .globl _start; _start: mov x0, sp; bl launch");

Word system_call(Word number, const std::array<Word, 6>& arguments) {
  Word result = 0;
  asm volatile(
      "mov x8, %1; ldp x0, x1, [%2]; ldp x2, x3, [%2, 16]; ldp x4, x5, [%2, 32]; svc 0; mov %0, x0"
      : "=r"(result)
      : "r"(number), "r"(arguments.data())
      : "x0", "x1", "x2", "x3", "x4", "x5", "x8", "memory");
  return result;
}

void jump(Word entry, const Word* stack) {
  asm volatile("mov sp, %1; br %0" : : "r"(entry), "r"(stack) : "memory");
}

#endif

/// A negative result is an error.
template <class... Arguments>
Word call(Word number, Arguments... arguments) {
  return system_call(number, {Word(arguments)...});
}

template <class Type>
Type* at(Word address) {
  return reinterpret_cast<Type*>(address);  // NOLINT(performance-no-int-to-ptr)
}

Word length_of(const char* text) {
  Word length = 0;
  while (text[length] != '\0') ++length;
  return length;
}

void require(bool loaded, const char* loader) {
  if (loaded) return;
  for (const char* text : {"pinhole: cannot load ", loader,
                           "\nKeep the archive's folders together; a link to bin/pinhole can go "
                           "anywhere.\n"}) {
    call(SYS_write, 2, text, length_of(text));
  }
  call(SYS_exit, 2);
}

using Path = std::array<char, PATH_MAX + 64>;

/// The path of a file from this program's folder. Without /proc, links to it are not followed.
void find_beside(const char* called_as, const char* name, Path& path) {
  Word length = call(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", path.data(), PATH_MAX);
  if (length < 0) {
    for (length = 0; called_as[length] != '\0'; ++length) path[length] = called_as[length];
  }
  while (length > 0 && path[length - 1] != '/') --length;
  for (Word i = 0; i <= length_of(name); ++i) path[length + i] = name[i];
}

/// Returns the address at which it starts.
Word map_loader(const char* path, Word page_bytes) {
  const Word file = call(SYS_openat, AT_FDCWD, path, O_RDONLY);
  struct {
    Elf64_Ehdr header;
    std::array<Elf64_Phdr, 16> segments;
  } elf;
  require(call(SYS_read, file, &elf, sizeof(elf)) == sizeof(elf) &&
              elf.header.e_phoff == sizeof(elf.header) && elf.header.e_phnum <= elf.segments.size(),
          path);

  Elf64_Addr end = 0;
  for (int i = 0; i < elf.header.e_phnum; ++i) {
    const Elf64_Phdr& segment = elf.segments[i];
    if (segment.p_type == PT_LOAD) end = segment.p_vaddr + segment.p_memsz;
  }
  // What no part of the file covers stays zero.
  const Word base =
      call(SYS_mmap, 0, end, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(base > 0, path);
  for (int i = 0; i < elf.header.e_phnum; ++i) {
    const Elf64_Phdr& segment = elf.segments[i];
    if (segment.p_type != PT_LOAD) continue;
    const int access = PROT_READ | ((segment.p_flags & PF_W) != 0 ? PROT_WRITE : 0) |
                       ((segment.p_flags & PF_X) != 0 ? PROT_EXEC : 0);
    const Word start = base + Word(segment.p_vaddr);
    const Word before = start % page_bytes;
    require(call(SYS_mmap, start - before, segment.p_filesz + before, access,
                 MAP_PRIVATE | MAP_FIXED, file, segment.p_offset - before) > 0,
            path);
    if (segment.p_memsz == segment.p_filesz) continue;
    for (Word rest = start + Word(segment.p_filesz); rest % page_bytes != 0; ++rest) {
      *at<char>(rest) = 0;
    }
  }
  call(SYS_close, file);
  return base + Word(elf.header.e_entry);
}

/// Of the auxiliary vector: pairs of a key and a value.
Word* value_of(Word* pairs, Word key) {
  while (*pairs != key) pairs += 2;
  return pairs + 1;
}

}  // namespace

/// The stack holds the count of the arguments, then the arguments, the environment and the
/// auxiliary vector, each of which ends in a zero.
extern "C" void launch(Word* stack) {
  const Word count = stack[0];
  Word* auxiliary = stack + count + 2;
  while (*auxiliary++ != 0) continue;
  const Word* const end = value_of(auxiliary, AT_NULL) + 1;

  const char* const called_as = at<const char>(*value_of(auxiliary, AT_EXECFN));
  Path loader;
  Path program;
  find_beside(called_as, "../lib/pinhole/ld.so", loader);
  find_beside(called_as, "../lib/pinhole/pinhole", program);
  // The loader sees by this that it is run as a command.
  const Word entry = map_loader(loader.data(), *value_of(auxiliary, AT_PAGESZ));
  *value_of(auxiliary, AT_ENTRY) = entry;

  // These take the first argument's place. $ORIGIN may hold a colon, which a path there may not.
  const std::array<const char*, 5> command{loader.data(), "--inhibit-cache", "--library-path",
                                           "$ORIGIN", program.data()};
  auto* const new_stack =
      static_cast<Word*>(__builtin_alloca((end - stack + command.size()) * sizeof(Word)));
  Word* next = new_stack;
  *next++ = count - 1 + Word(command.size());
  for (const char* word : command) *next++ = Word(word);
  for (const Word* old = stack + 2; old != end; ++old) *next++ = *old;
  jump(entry, new_stack);
}
