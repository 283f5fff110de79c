package simplifycfg

import "github.com/specopt/specopt/internal/ir"

// rewrite is one row of the table. Its function returns whether it changed
// anything. It deletes no block but the one it is given: blocks that it cuts off
// are deleted when the sweep comes to them.
type rewrite struct {
	on    ending  // the terminators of the blocks that it is tried on
	needs feature // all of these must be on
	apply func(*simplifier, *ir.Block) bool
	then  sequel
}

// sequel says what follows a rewrite that changed something.
type sequel uint8

const (
	tryNext sequel = iota // go on down the table
	again                 // start again at the top
	done                  // leave the block until the next sweep
)

// rewrites are tried in this order, which shows in the result.
var rewrites = [...]rewrite{
	// Any block.
	{onAny, always, (*simplifier).deleteOrphan, done},
	{onBranch | onSwitch | onIndirectBr, always, (*simplifier).foldTerminator, tryNext},
	{onAny, always, (*simplifier).mergeTwinPhis, tryNext},
	{onAny, always, (*simplifier).cutUndefinedEdges, again},
	{onAny, always, (*simplifier).mergeIntoPredecessor, done},

	// Common code above a join.
	{onAny, sinkCommonInsts, (*simplifier).sinkCommonCode, done},
	{onAny, sinkCommonInsts, (*simplifier).mergeAlikeInvokes, done},

	// Phis to selects.
	{onAny, speculateBlocks, (*simplifier).phisToSelects, done},

	// Jumps.
	{onJump, always, (*simplifier).bypassEmpty, done},
	{onJump, always, (*simplifier).foldComparisonIntoSwitch, done},
	{onJump, always, (*simplifier).mergeTwinLandingPad, done},

	// Two-way branches that compare values.
	{onBranch, simplifyCondBranch, (*simplifier).decideByPredecessor, again},
	{onBranch, simplifyCondBranch, (*simplifier).mergeIntoComparisons, again},
	{onBranch, simplifyCondBranch, (*simplifier).switchOnChain, done},

	// Two-way branches.
	{onBranch, simplifyCondBranch, (*simplifier).settleImplied, again},
	{onBranch, simplifyCondBranch | speculateBlocks, (*simplifier).foldIntoCommonDest, again},
	{onBranch, simplifyCondBranch, (*simplifier).hoistCommonCode, again},
	{onBranch, simplifyCondBranch | hoistFaulting, (*simplifier).hoistUnderMask, again},
	{onBranch, simplifyCondBranch | speculateBlocks, (*simplifier).speculateArm, again},
	{onBranch, simplifyCondBranch, (*simplifier).threadKnownEdges, again},
	{onBranch, simplifyCondBranch, (*simplifier).widenGuard, again},
	{onBranch, simplifyCondBranch, (*simplifier).mergeBareBranch, again},
	{onBranch, simplifyCondBranch, (*simplifier).mergeStores, again},
	{onBranch, simplifyCondBranch, (*simplifier).mergeCrossedBranches, again},

	// Switches and indirect branches.
	{onSwitch, always, (*simplifier).decideByPredecessor, again},
	{onIndirectBr, always, (*simplifier).pruneIndirectBranch, done},
	{onSwitch | onIndirectBr, always, (*simplifier).branchOnSelect, again},
	{onSwitch, always, (*simplifier).mergeIntoComparisons, again},
	{onSwitch, switchRangeToICmp, (*simplifier).branchOnRange, again},
	{onSwitch, always, (*simplifier).removeDeadCases, again},
	{onSwitch, always, (*simplifier).branchOnOrder, again},
	{onSwitch, always, (*simplifier).selectFromSwitch, again},
	{onSwitch, forwardSwitchCond, (*simplifier).forwardSwitchValue, again},
	{onSwitch, always, (*simplifier).lookUpResults, again},
	{onSwitch, always, (*simplifier).takeExponents, again},
	{onSwitch, always, (*simplifier).divideStride, again},
	{onSwitch, always, (*simplifier).hoistCommonCode, again},
	{onSwitch, always, (*simplifier).mergeDuplicateArms, again},
	{onSwitch, always, (*simplifier).unclampSwitch, again},
	{onSwitch, always, (*simplifier).dropDoomedCases, again},

	// Exits.
	{onResume, always, (*simplifier).dropIdleLandingPads, done},
	{onCleanupRet, always, (*simplifier).mergeCleanups, done},
	{onCleanupRet, always, (*simplifier).dropIdleCleanup, done},
	{onUnreachable, always, (*simplifier).retreatFromUnreachable, done},
}

// ending is a set of kinds of terminator.
type ending uint8

const (
	onJump ending = 1 << iota
	onBranch
	onSwitch
	onIndirectBr
	onResume
	onCleanupRet
	onUnreachable
	onOther

	onAny = ^ending(0)
)

func endingOf(b *ir.Block) ending {
	switch t := b.Last(); t.Op() {
	case ir.OpBr:
		if t.IsJump() {
			return onJump
		}
		return onBranch
	case ir.OpSwitch:
		return onSwitch
	case ir.OpIndirectBr:
		return onIndirectBr
	case ir.OpResume:
		return onResume
	case ir.OpCleanupRet:
		return onCleanupRet
	case ir.OpUnreachable:
		return onUnreachable
	}
	return onOther
}
