// Guards an agent's SQL tool. Usage: go run . [HOST:PORT]
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/types/known/structpb"

	pb "example.com/guardclient/target/sqlguard/v1"
)

type task struct{ intent, sql string }

var (
	where = &pb.Context{Environment: "production", Schema: "orders(id, status, total)"}
	read  = task{"How many orders are there?", "SELECT count(*) FROM orders"}
	write = task{"Set the status of order 8812 to shipped", "UPDATE orders SET status = 'shipped' WHERE id = 8812"}
	drop  = task{read.intent, "DROP TABLE orders"}
	stdin = bufio.NewScanner(os.Stdin)
)

func action(sql string) *pb.Action {
	fields := map[string]*structpb.Value{"sql": structpb.NewStringValue(sql)}
	return &pb.Action{Tool: "sql.execute", Args: &structpb.Struct{Fields: fields}}
}

func request(t task) *pb.CheckRequest {
	return &pb.CheckRequest{Action: action(t.sql), Intent: t.intent, Context: where}
}

// name never takes an unset or unknown verdict for allow.
func name(verdict pb.Verdict) string {
	switch verdict {
	case pb.Verdict_VERDICT_ALLOW:
		return "allow"
	case pb.Verdict_VERDICT_BLOCK:
		return "block"
	}
	return "ask"
}

// observed is true only when the server says that a verdict is not enforced. GetEnforced would
// take a missing value for false.
func observed(enforced *bool) bool { return enforced != nil && !*enforced }

func shown(verdict pb.Verdict, enforced *bool) string {
	if observed(enforced) {
		return name(verdict) + " (observed)"
	}
	return name(verdict)
}

func guarded(ctx context.Context, guard pb.GuardClient, t task, tool func(string) string) string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	// A failed check leaves no response, which comes out as ask.
	response, err := guard.Check(ctx, request(t))
	var reasons []string
	if err != nil {
		reasons = append(reasons, "The check failed.")
	}
	for _, finding := range response.GetFindings() {
		reasons = append(reasons, finding.GetMessage())
	}
	verdict, why := name(response.GetVerdict()), strings.Join(reasons, " ")
	if response != nil && observed(response.Enforced) {
		fmt.Fprintf(os.Stderr, "observe-only, so %s is not enforced. %s\n", verdict, why)
		return tool(t.sql)
	}
	if verdict == "block" {
		return "blocked: " + why
	}
	if verdict == "ask" && !approved(t.sql, why) {
		return "not approved: " + why
	}
	return tool(t.sql)
}

func approved(sql, why string) bool {
	fmt.Fprintf(os.Stderr, "%s\nRun %q? [y/N] ", why, sql)
	return stdin.Scan() && strings.TrimSpace(stdin.Text()) == "y"
}

func batch(ctx context.Context, guard pb.GuardClient) error {
	requests := []*pb.CheckRequest{request(read), {Id: "no-action"}, request(drop)}
	reply, err := guard.CheckBatch(ctx, &pb.CheckBatchRequest{Requests: requests})
	if err != nil {
		return err
	}
	var names []string
	for _, result := range reply.GetResults() {
		if response := result.GetResponse(); response != nil {
			names = append(names, shown(response.Verdict, response.Enforced))
		} else {
			names = append(names, "error")
		}
	}
	fmt.Println("batch:", strings.Join(names, " "))
	return nil
}

func plan(ctx context.Context, guard pb.GuardClient) error {
	stream, err := guard.CheckPlan(ctx)
	if err != nil {
		return err
	}
	// When a send fails, the next Recv gives the reason.
	start := &pb.PlanStart{Intent: read.intent, Context: where}
	_ = stream.Send(&pb.CheckPlanRequest{Event: &pb.CheckPlanRequest_Start{Start: start}})
	for i, sql := range []string{read.sql, drop.sql} {
		step := &pb.PlanStep{Id: fmt.Sprint(i + 1), Action: action(sql)}
		_ = stream.Send(&pb.CheckPlanRequest{Event: &pb.CheckPlanRequest_Step{Step: step}})
		reply, err := stream.Recv()
		if err != nil {
			return err
		}
		answer := reply.GetStep()
		if answer == nil {
			return errors.New("the step got no answer")
		}
		fmt.Printf("step %s: %s\n", step.Id, shown(answer.Verdict, answer.Enforced))
		if name(answer.Verdict) == "allow" || observed(answer.Enforced) {
			result := &pb.PlanResult{StepId: step.Id, Text: "42"}
			_ = stream.Send(&pb.CheckPlanRequest{Event: &pb.CheckPlanRequest_Result{Result: result}})
		}
	}
	_ = stream.CloseSend()
	reply, err := stream.Recv()
	if err != nil {
		return err
	}
	summary := reply.GetSummary()
	if summary == nil {
		return errors.New("the plan got no summary")
	}
	fmt.Println("plan:", shown(summary.Verdict, summary.Enforced))
	return nil
}

func connect(target string) (*grpc.ClientConn, error) {
	transport := insecure.NewCredentials()
	if authority := os.Getenv("SQLGUARD_TLS_CA"); authority != "" {
		var err error
		if transport, err = credentials.NewClientTLSFromFile(authority, ""); err != nil {
			return nil, err
		}
	}
	return grpc.NewClient(target, grpc.WithTransportCredentials(transport))
}

func main() {
	target := "127.0.0.1:50051"
	if len(os.Args) > 1 {
		target = os.Args[1]
	}
	conn, err := connect(target)
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()
	guard := pb.NewGuardClient(conn)
	ctx := context.Background()
	if token := strings.TrimSpace(os.Getenv("SQLGUARD_TOKEN")); token != "" {
		ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token)
	}

	runSQL := func(sql string) string { return "ran: " + sql } // Stands in for the real tool.
	for _, t := range []task{read, write, drop} {
		fmt.Println(guarded(ctx, guard, t, runSQL))
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if batch(ctx, guard) != nil {
		fmt.Println("batch: ask")
	}
	if plan(ctx, guard) != nil {
		fmt.Println("plan: ask")
	}
}
