// Package upgrade rewrites the forms that older compilers wrote into LLVM 22's.
package upgrade
